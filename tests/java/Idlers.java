import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Threads that spend their time in known ways. Each prints "THREAD METHOD NANOSECONDS" for the
 * time that it spent in each. Arguments: milliseconds, and how many parked threads to add.
 */
final class Idlers {
    private static final Object MONITOR = new Object();
    private static final ReentrantLock LOCK = new ReentrantLock();
    private static long endNanos;
    static ThreadFactory factory = Thread::new;

    interface Step {
        void run() throws InterruptedException, IOException;
    }

    private Idlers() {}

    static void compute() {
        Spin.until(System.nanoTime() + 30_000_000);
    }

    static void nap() throws InterruptedException {
        Thread.sleep(70);
    }

    /* Waits at the same depth as nap. */
    static void doze() throws InterruptedException {
        Thread.sleep(30);
    }

    static void select() throws IOException {
        try (Selector selector = Selector.open()) {
            selector.select(100);
        }
    }

    static void await() throws InterruptedException {
        Object own = new Object();
        synchronized (own) {
            own.wait(100);
        }
    }

    static void park() {
        LockSupport.parkNanos(100_000_000);
    }

    static void enter() {
        synchronized (MONITOR) {
            Spin.sink++;
        }
    }

    static void lock() {
        LOCK.lock();
        LOCK.unlock();
    }

    static void alternate(String[] names, Step... steps) {
        long[] nanos = new long[steps.length];
        try {
            for (int i = 0; System.nanoTime() < endNanos; i = (i + 1) % steps.length) {
                nanos[i] -= System.nanoTime();
                steps[i].run();
                nanos[i] += System.nanoTime();
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        for (int i = 0; i < steps.length; i++) {
            System.out.println(String.join(" ", Thread.currentThread().getName(), names[i], Long.toString(nanos[i])));
        }
    }

    static Thread start(String thread, String names, Step... steps) {
        Thread started = factory.newThread(() -> alternate(names.split(" "), steps));
        started.setName(thread);
        started.start();
        return started;
    }

    static void addCrowd(int count) {
        for (int i = 0; i < count; i++) {
            Thread thread = factory.newThread(() -> {
                while (true) {
                    LockSupport.park();
                }
            });
            thread.setName("sampler-crowd");
            thread.setDaemon(true);
            thread.start();
        }
    }

    public static void main(String[] args) throws InterruptedException, IOException {
        long millis = Long.parseLong(args[0]);
        addCrowd(Integer.parseInt(args[1]));
        select();
        if (args.length > 2) {
            System.out.println("ready");
            System.in.read();
        }
        endNanos = System.nanoTime() + millis * 1_000_000;
        List<Thread> threads = new ArrayList<>();
        LOCK.lock();
        synchronized (MONITOR) {
            threads.add(start("mixed", "compute nap", Idlers::compute, Idlers::nap));
            threads.add(start("twin", "doze nap", Idlers::doze, Idlers::nap));
            threads.add(start("selector", "select", Idlers::select));
            threads.add(start("waiter", "await", Idlers::await));
            threads.add(start("parker", "park", Idlers::park));
            threads.add(start("enterer", "enter", Idlers::enter));
            threads.add(start("locker", "lock", Idlers::lock));
            /* With "mixed", more of them than a small machine has CPUs. */
            for (int i = 0; i < 3; i++) {
                threads.add(start("busy-" + i, "compute", Idlers::compute));
            }
            Thread.sleep(millis);
        }
        LOCK.unlock();
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println("done");
    }
}
