import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;

/** Keeps the JVM changing under the profiler: code, classes, threads, the heap and deep stacks. */
public final class Turmoil {
    private static final Pattern WORDS = Pattern.compile("(\\w+)\\s+(\\d+)");
    private static final Object[] KEPT = new Object[2000];
    private static volatile boolean done;

    private static int overflow(int depth) {
        try {
            return overflow(depth + 1) + 1;
        } catch (StackOverflowError expected) {
            for (int i = 0; i < 20_000; i++) {
                depth += depth >> 3;
            }
            return depth;
        }
    }

    /** Each new class breaks what the compiled code assumed about this call. */
    private static void deoptimise(int round) {
        Runnable copy = Throwaway.copy(round);
        for (int i = 0; i < 10; i++) {
            copy.run();
        }
        if (round % 16 == 15) {
            System.gc();
        }
    }

    public static int reflected(Object maybe) {
        try {
            return maybe.hashCode();
        } catch (NullPointerException expected) {
            return WORDS.matcher("some words 42").find() ? 1 : 0;
        }
    }

    private static void allocate(int round) {
        try {
            Method method = Turmoil.class.getMethod("reflected", Object.class);
            for (int i = 0; i < KEPT.length; i++) {
                KEPT[i] = new int[(int) method.invoke(null, i % 3 == 0 ? null : (Object) (round & 255)) + 1];
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void churn(int round) {
        try {
            Spin.run("brief-" + round, () -> Spin.steps(20_000));
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static Thread repeat(String name, IntConsumer work) {
        Thread thread = new Thread(null, () -> {
            for (int round = 0; !done; round++) {
                work.accept(round);
            }
        }, name, 256 * 1024);
        thread.start();
        return thread;
    }

    static List<Thread> start() {
        List<Thread> threads = new ArrayList<>();
        threads.add(repeat("overflow", round -> Spin.sink = overflow(0)));
        threads.add(repeat("deoptimise", Turmoil::deoptimise));
        threads.add(repeat("allocate", Turmoil::allocate));
        threads.add(repeat("churn", Turmoil::churn));
        return threads;
    }

    static void finish(List<Thread> threads) throws InterruptedException {
        done = true;
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println("survived");
    }

    public static void main(String[] args) throws InterruptedException {
        List<Thread> threads = start();
        Thread.sleep(Long.parseLong(args[0]));
        finish(threads);
    }
}
