import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * "flood" makes events faster than they can be written, beside a thread that computes, and prints
 * how many it made and the CPU time of that thread. "churn" starts contending threads for ever.
 */
final class Storm {
    private static final int FLOODERS = 6;
    private static final int PARKS = 2000;
    private static final int DEPTH = 1900;
    private static final Object MONITOR = new Object();
    private static final ReentrantLock LOCK = new ReentrantLock();
    private static volatile boolean flooding = true;
    static volatile Object sink;

    private Storm() {}

    static void descend(int depth) {
        if (depth > 0) {
            descend(depth - 1);
            return;
        }
        LockSupport.unpark(Thread.currentThread());
        LockSupport.park(MONITOR);
        sink = new byte[4096];
    }

    /* No stack has anything in common with the one before, which is what costs the writer most. */
    static void flood() {
        for (int i = 0; i < PARKS / 2; i++) {
            descend(DEPTH);
            descend(DEPTH - 1);
        }
    }

    static void compute() {
        while (flooding) {
            Spin.steps(100_000);
        }
        Spin.cpuMillis(300);
    }

    static void contend() {
        for (int i = 0; i < 20; i++) {
            synchronized (MONITOR) {
                Spin.steps(5_000);
                Thread.yield();
            }
            LOCK.lock();
            LockSupport.parkNanos(MONITOR, 10_000);
            LOCK.unlock();
        }
    }

    static void together(int count, String name, Runnable work) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            threads.add(Spin.start(name, work));
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        if (args[0].equals("churn")) {
            System.out.println("ready");
            while (true) {
                together(6, "brief", Storm::contend);
            }
        }
        Thread bystander = Spin.start("bystander", () -> {
            compute();
            System.out.println(FLOODERS * PARKS + " " + Spin.cpuNanos());
        });
        together(FLOODERS, "flooder", Storm::flood);
        flooding = false;
        bystander.join();
    }
}
