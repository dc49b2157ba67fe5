import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;

/** Given a class, a method, its number of parameters and some sizes, prints what it returns. */
public class RecurlabCall {
    public static void main(String[] words) throws Throwable {
        Class<?> owner = Class.forName(words[0]);
        Method method = Arrays.stream(owner.getDeclaredMethods())
            .filter(each -> each.getName().equals(words[1]))
            .filter(each -> each.getParameterCount() == Integer.parseInt(words[2]))
            .findFirst().get();
        method.setAccessible(true);
        for (int i = 3; i < words.length; i++) {
            if (i > 3) System.out.println("\f\f");
            int n = Integer.parseInt(words[i]);
            try {
                say(call(owner, method, n), n);
            } catch (InvocationTargetException wrapper) {
                throw wrapper.getCause();
            }
        }
    }

    /** N goes to the method if that takes it, and otherwise to the constructor. */
    private static Object call(Class<?> owner, Method method, int n) throws Exception {
        Object[] justN = {n}, nothing = {};
        boolean takesN = method.getParameterCount() == 1;
        Object instance = null;
        if (!Modifier.isStatic(method.getModifiers())) {
            Constructor<?> constructor =
                takesN ? owner.getDeclaredConstructor() : owner.getDeclaredConstructor(int.class);
            constructor.setAccessible(true);
            instance = constructor.newInstance(takesN ? nothing : justN);
        }
        return method.invoke(instance, takesN ? justN : nothing);
    }

    private static void say(Object result, int n) {
        if (result instanceof Object[]) result = Arrays.asList((Object[]) result);
        if (result instanceof Collection) {
            Collection<?> boards = (Collection<?>) result;
            System.out.println("\nreturned " + boards.size() + " of them");
            if (n <= 8) boards.forEach(board -> System.out.println(text(board)));
        } else if (result != null && !(result instanceof Boolean)) {
            System.out.println("\nreturned " + text(result));
        }
    }

    private static String text(Object board) {
        String wrapped = Arrays.deepToString(new Object[] {board});
        return wrapped.substring(1, wrapped.length() - 1);
    }
}
