import java.io.File;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntConsumer;
import sampler.Sampler;
import sampler.Scope;

/**
 * Turmoil, and with it libraries that replace each other, contended locks, virtual threads, labels
 * and custom events, until a file "done" appears. Usage: LIBRARY OTHER_LIBRARY
 */
final class Soak {
    private static final Object MONITOR = new Object();
    private static final Lock LOCK = new ReentrantLock();

    private Soak() {}

    @SuppressWarnings("try")
    private static void announce(int round) {
        try (Scope scope = Sampler.label("round", Integer.toString(round))) {
            ApiEvents.pay(round);
            ApiFlood.commit(round % 2000);
            ApiLabels.mark("soak");
            contend(round);
        }
    }

    private static void contend(int round) {
        synchronized (MONITOR) {
            Spin.steps(5_000);
            Thread.yield();
        }
        LOCK.lock();
        try {
            Spin.steps(round % 5_000);
            Thread.yield();
        } finally {
            LOCK.unlock();
        }
    }

    /** Each round is a few short-lived threads, which meet the platform threads at their locks. */
    private static IntConsumer virtualThreads() throws ReflectiveOperationException {
        Method start = Thread.class.getMethod("startVirtualThread", Runnable.class);
        Method task = Class.forName("Resumed").getDeclaredMethod("task", int.class);
        return round -> {
            Runnable work = () -> {
                call(task, 3);
                announce(round);
            };
            try {
                Object[] threads = {call(start, work), call(start, work), call(start, work)};
                for (Object thread : threads) {
                    ((Thread) thread).join();
                }
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        };
    }

    private static Object call(Method method, Object argument) {
        try {
            return method.invoke(null, argument);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("native_frames");
        List<Thread> threads = Turmoil.start();
        threads.add(Turmoil.repeat("libraries", round -> {
            NativeFrames.first(args[0], 200);
            NativeFrames.other(args[1], 200);
        }));
        threads.add(Turmoil.repeat("contend-1", Soak::contend));
        threads.add(Turmoil.repeat("contend-2", Soak::announce));
        if (Boolean.getBoolean("soak.virtual")) {
            threads.add(Turmoil.repeat("virtual", virtualThreads()));
        }
        System.out.println("ready");
        while (!new File("done").exists()) {
            Thread.sleep(20);
        }
        Turmoil.finish(threads);
    }
}
