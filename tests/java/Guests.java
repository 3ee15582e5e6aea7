import java.io.File;
import java.util.ArrayList;
import java.util.List;

/**
 * Native code that shares the JVM with the profiler. "threads LIBRARY..." runs native threads that
 * allocate, unwind, attach and end, while the libraries are loaded. "faults" handles SIGSEGV beside
 * the JVM. "fork SCRIPT" forks many times, and last runs the script.
 */
final class Guests {
    private static volatile boolean loading = true;

    private Guests() {}

    private static native void sendVisitors();

    private static native void allocateUntilOver();

    /** Returns how often errno changed by itself. */
    private static native int finish();

    /** Returns the faults that its handler has taken. */
    private static native int fault();

    private static native int fork(String script);

    static void visit() {
        Spin.steps(100_000);
    }

    private static void threads(String[] args) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            threads.add(Spin.start("allocator", Guests::allocateUntilOver));
        }
        threads.add(Spin.start("host", () -> {
            for (int i = 0; i < 100 || loading; i++) {
                sendVisitors();
            }
        }));
        for (int i = 1; i < args.length; i++) {
            System.load(new File(args[i]).getAbsolutePath());
            Thread.sleep(4);
        }
        loading = false;
        System.out.println("errno changed " + finish() + " times");
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private static int hashOf(Object maybe) {
        try {
            return maybe.hashCode();
        } catch (NullPointerException expected) {
            return -1;
        }
    }

    /** Compiled code that has seen no null finds one by its fault. */
    private static void faults() {
        int faults = 0;
        int caught = 0;
        for (int round = 0; round < 200; round++) {
            faults = fault();
            for (int i = 0; i < 20_000; i++) {
                Spin.sink += hashOf(i & 127);
            }
            caught -= round < 100 ? 0 : hashOf(null);
        }
        System.out.println(faults + " faults, " + caught + " exceptions");
    }

    private static void forks(String script) {
        int failed = 0;
        for (int i = 0; i < 10; i++) {
            Spin.cpuMillis(30);
            failed |= fork(null);
        }
        System.out.println("status " + (failed | fork(script)));
    }

    public static void main(String[] args) throws InterruptedException {
        System.loadLibrary("guests");
        if (args[0].equals("threads")) {
            threads(args);
        } else if (args[0].equals("faults")) {
            faults();
        } else {
            forks(args[1]);
        }
    }
}
