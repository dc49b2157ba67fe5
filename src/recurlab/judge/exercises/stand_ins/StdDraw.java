import java.awt.Color;

/** Stands in for the class of that name, which many courses hand out. Only lines are recorded. */
public class StdDraw {
    public static final Color BLACK = null, WHITE = null, GRAY = null, RED = null, GREEN = null,
        BLUE = null, CYAN = null, MAGENTA = null, ORANGE = null, PINK = null, YELLOW = null,
        BOOK_BLUE = null, BOOK_RED = null, DARK_GRAY = null, LIGHT_GRAY = null;

    public static void line(double x1, double y1, double x2, double y2) {
        System.out.println(("\fline " + x1 + " " + y1 + " " + x2 + " " + y2).replace('E', 'e'));
    }

    public static void clear(Color... color) { System.out.println("\fclear"); }
    public static void setCanvasSize(int... size) {}
    public static void setScale(double... range) {}
    public static void setXscale(double... range) {}
    public static void setYscale(double... range) {}
    public static void setPenRadius(double... radius) {}
    public static void setPenColor(Color... color) {}
    public static void setPenColor(int red, int green, int blue) {}
    public static void point(double x, double y) {}
    public static void circle(double x, double y, double radius) {}
    public static void filledCircle(double x, double y, double radius) {}
    public static void text(double x, double y, String text) {}
    public static void enableDoubleBuffering() {}
    public static void show(int... milliseconds) {}
    public static void pause(int milliseconds) {}
    public static void save(String name) {}

    /** Takes the place of Thread.sleep, in our copy of the program. */
    public static void noSleep(long... time) throws InterruptedException {}
}
