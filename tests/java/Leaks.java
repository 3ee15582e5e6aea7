import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/**
 * Leaks 32 MB among far more garbage, holds 64 MB for a while, and keeps 8 MB. With the argument
 * "wait" it stops for a line of input while it holds the 64 MB, and again at the end.
 */
public final class Leaks {
    private static final List<Object> LEAKED = new ArrayList<>();
    private static final List<Object> HELD = new ArrayList<>();
    private static final List<Object> CACHE = new ArrayList<>();
    static volatile Object sink;

    static void leak() {
        LEAKED.add(new long[126]);
    }

    static void hold() {
        HELD.add(new int[508]);
    }

    static void cache() {
        CACHE.add(new char[120]);
    }

    static void litter() {
        sink = new byte[8000];
    }

    /** Large enough to be sampled for certain. */
    static WeakReference<Object> probe() {
        return new WeakReference<>(new byte[4 << 20]);
    }

    private static void pause(String[] arguments, String line) throws Exception {
        System.out.println(line);
        if (arguments.length > 0) {
            System.in.read();
        }
    }

    public static void main(String[] arguments) throws Exception {
        WeakReference<Object> probe = probe();
        for (int i = 0; i < 32 * 1024; i++) {
            leak();
            hold();
            cache();
            litter();
        }
        System.gc();
        pause(arguments, "holding");
        HELD.clear();
        System.gc();
        for (int i = 0; i < 500; i++) {
            litter();
        }
        pause(arguments, probe.get() == null ? "released" : "kept alive");
    }
}
