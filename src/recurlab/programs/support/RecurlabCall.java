import java.lang.reflect.*;
import java.util.*;

/** Given a class, a method, its number of parameters and numbers, prints each result as JSON. */
public class RecurlabCall {
    private static final int MAX_ITEMS = 3000;
    private static final List<Class<?>> WHOLE_NUMBERS =
        Arrays.asList(int.class, long.class, Integer.class);

    public static void main(String[] words) throws Throwable {
        try {
            Class<?> owner = Class.forName(words[0]);
            Method method = find(owner, words[1], Integer.parseInt(words[2]));
            for (String n : Arrays.copyOfRange(words, 3, words.length)) {
                System.out.println("\f\f");
                System.out.print("\freturned " + json(call(owner, method, Integer.parseInt(n))));
            }
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        } catch (ReflectiveOperationException ourMistake) {
            System.out.print("\fcannot call");
        }
    }

    private static Method find(Class<?> owner, String name, int count) throws Exception {
        for (Method each : owner.getDeclaredMethods()) {
            List<Class<?>> types = Arrays.asList(each.getParameterTypes());
            boolean fits = types.size() == count && WHOLE_NUMBERS.containsAll(types);
            if (fits && each.getName().equals(name)) return each;
        }
        throw new NoSuchMethodException(name);
    }

    /** N goes to the method if that takes it, and otherwise to the constructor. */
    private static Object call(Class<?> owner, Method method, int n) throws Exception {
        boolean takesN = method.getParameterCount() == 1;
        Object instance = null;
        if (!Modifier.isStatic(method.getModifiers())) instance = make(owner, takesN ? null : n);
        method.setAccessible(true);
        return takesN ? method.invoke(instance, n) : method.invoke(instance);
    }

    /** An inner class's constructor has a hidden first parameter, for an object of the outer. */
    private static Object make(Class<?> kind, Integer n) throws Exception {
        List<Class<?>> types = new ArrayList<>();
        List<Object> values = new ArrayList<>();
        if (kind.isMemberClass() && !Modifier.isStatic(kind.getModifiers())) {
            types.add(kind.getEnclosingClass());
            values.add(make(kind.getEnclosingClass(), null));
        }
        if (n != null) {
            types.add(int.class);
            values.add(n);
        }
        Constructor<?> constructor = kind.getDeclaredConstructor(types.toArray(new Class<?>[0]));
        constructor.setAccessible(true);
        return constructor.newInstance(values.toArray());
    }

    private static String json(Object thing) {
        if (thing == null || thing instanceof Number || thing instanceof Boolean) return "" + thing;
        List<Object> items = new ArrayList<>();
        if (thing instanceof Iterable) {
            ((Iterable<?>) thing).forEach(items::add);
        } else if (thing.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(thing); i++) items.add(Array.get(thing, i));
        } else {
            return '"' + thing.toString().replace("\\", "\\\\").replace("\"", "\\\"") + '"';
        }
        if (items.size() > MAX_ITEMS) return "{\"length\":" + items.size() + "}";
        items.replaceAll(RecurlabCall::json);
        return items.toString();
    }
}
