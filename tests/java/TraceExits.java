import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.function.IntSupplier;

/** Leaves methods of every kind in every way, TIMES times, and prints what it saw. */
public final class TraceExits {
    static final int TIMES = 1000;

    @Retention(RetentionPolicy.RUNTIME)
    @interface Timed {
        String[] tags() default {};
    }

    interface Greeter {
        default int greet() {
            return 1;
        }
    }

    static class Ways implements Greeter {
        static final long STARTED = System.nanoTime();

        static long returns(long a, double b, String[] c) {
            switch ((int) a % 3) {
                case 0: return a;
                case 1: return (long) b;
                default: return c.length;
            }
        }

        static void throwsItself(int i) {
            throw i % 4 == 0 ? new IllegalArgumentException() : new IllegalStateException();
        }

        static void calleeThrows() {
            Integer.parseInt("x");
        }

        static int catches(int i) {
            try {
                return 1 / (i - i);
            } catch (ArithmeticException e) {
                return 0;
            }
        }

        synchronized int locks(Object other) {
            synchronized (other) {
                return 1;
            }
        }

        static int recurses(int depth) {
            return depth == 0 ? 0 : 1 + recurses(depth - 1);
        }

        static int overflows(int depth) {
            return overflows(depth + 1) + 1;
        }

        static IntSupplier lambda(int i) {
            return () -> i;
        }
    }

    static class Base {
        Base(Object fail) {
            if (fail != null) {
                throw new UnsupportedOperationException();
            }
        }
    }

    /** Of four calls, one throws before super(), one within it and one after it. */
    static class Built extends Base {
        Built(int i) {
            super(i == 0 ? new StringBuilder(-1) : i == 1 ? new Object() : null);
            if (i == 2) {
                throw new IllegalStateException();
            }
        }
    }

    static class Listed extends ArrayList<String> {
        private static final long serialVersionUID = 1;

        Listed(int capacity) {
            super(capacity);
        }
    }

    static class Annotated {
        @Timed(tags = {"a", "b"})
        static void marked() {}

        static void plain() {}
    }

    @Timed
    static class AllAnnotated {
        static void any() {}
    }

    public static class Isolated implements Runnable {
        @Override
        public void run() {}
    }

    public static class Confined implements Runnable {
        @Override
        public void run() {}
    }

    /** Delegates only java.*, and a strict one not even all of that. */
    static Runnable load(String name, boolean strict) throws Exception {
        URL[] path = {TraceExits.class.getProtectionDomain().getCodeSource().getLocation()};
        ClassLoader loader = new URLClassLoader(path, null) {
            @Override
            protected Class<?> loadClass(String wanted, boolean resolve)
                    throws ClassNotFoundException {
                if (strict && wanted.contains("Sampler")) {
                    throw new ClassNotFoundException(wanted);
                }
                return wanted.startsWith("java.") ? super.loadClass(wanted, resolve)
                        : findClass(wanted);
            }
        };
        return (Runnable) loader.loadClass(name).getConstructor().newInstance();
    }

    static void attempt(boolean show, Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            if (show) {
                StringWriter trace = new StringWriter();
                e.printStackTrace(new PrintWriter(trace));
                System.out.print(trace);
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        Ways ways = new Ways();
        Runnable isolated = load("TraceExits$Isolated", false);
        Runnable confined = load("TraceExits$Confined", true);
        for (int i = 0; i < 3; i++) {
            try {
                Ways.overflows(0);
            } catch (StackOverflowError e) {
                System.out.println("overflowed");
            }
        }
        long sum = Ways.recurses(499);
        for (int i = 0; i < TIMES; i++) {
            int n = i;
            sum += Ways.returns(i, 2.5, arguments) + Ways.catches(i) + ways.locks(isolated);
            sum += ways.greet() + Ways.lambda(i).getAsInt() + Ways.recurses(2);
            sum += new java.util.StringTokenizer("a b").countTokens();
            attempt(i < 4, () -> Ways.throwsItself(n));
            attempt(i < 4, Ways::calleeThrows);
            attempt(i < 4, () -> new Built(n % 4));
            Annotated.marked();
            Annotated.plain();
            AllAnnotated.any();
            isolated.run();
            confined.run();
            attempt(i < 4, () -> new Listed(-(n % 2)));
        }
        System.out.println(sum);
    }
}
