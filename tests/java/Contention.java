import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;

/**
 * For each kind of lock, a "hog" holds it long and three "victim" threads briefly. Prints "KIND
 * NANOSECONDS" for the time that the victims waited, and the same for waits that are not contention.
 */
final class Contention {
    private static final int ROUNDS = 40;
    private static final long HOLD_MILLIS = 10;

    interface Step {
        void run() throws InterruptedException;
    }

    interface Guard {
        void around(Step step) throws InterruptedException;
    }

    static final class Account {}

    private static ThreadFactory factory = Thread::new;

    private Contention() {}

    static Thread start(String name, Step step) {
        Thread thread = factory.newThread(() -> {
            try {
                step.run();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        });
        thread.setName(name);
        thread.start();
        return thread;
    }

    static Guard monitor(Object monitor) {
        return step -> {
            synchronized (monitor) {
                step.run();
            }
        };
    }

    static Guard guard(Step acquire, Step release) {
        return step -> {
            acquire.run();
            step.run();
            release.run();
        };
    }

    static Guard guard(Lock lock) {
        return guard(lock::lock, lock::unlock);
    }

    static void hog(Guard guard, Step work) throws InterruptedException {
        guard.around(work);
        Thread.sleep(1);
    }

    static void suffer(Guard guard, AtomicLong waited) throws InterruptedException {
        long start = System.nanoTime();
        guard.around(() -> waited.addAndGet(System.nanoTime() - start));
        Thread.sleep(2);
    }

    static void contend(String kind, Guard hogs, Guard victims, Step work) throws InterruptedException {
        AtomicLong waited = new AtomicLong();
        /* Linking would count as waiting. */
        suffer(victims, new AtomicLong());
        CountDownLatch rounds = new CountDownLatch(ROUNDS);
        List<Thread> threads = new ArrayList<>();
        threads.add(start(kind + "-hog", () -> {
            for (; rounds.getCount() > 0; rounds.countDown()) {
                hog(hogs, work);
            }
        }));
        for (int i = 0; i < 3; i++) {
            threads.add(start(kind + "-victim", () -> {
                while (rounds.getCount() > 0) {
                    suffer(victims, waited);
                }
            }));
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(kind + " " + waited);
    }

    static void contend(String kind, Guard guard) throws InterruptedException {
        contend(kind, guard, guard, () -> Thread.sleep(HOLD_MILLIS));
    }

    static void idle(String kind, Step wait, Step wake) throws InterruptedException {
        AtomicLong waited = new AtomicLong();
        CountDownLatch started = new CountDownLatch(1);
        Thread thread = start(kind + "-victim", () -> {
            started.countDown();
            long start = System.nanoTime();
            wait.run();
            waited.set(System.nanoTime() - start);
        });
        started.await();
        Thread.sleep(500);
        wake.run();
        thread.join();
        System.out.println(kind + " " + waited);
    }

    static void runAll(ThreadFactory threads) throws InterruptedException {
        factory = threads;
        Guard busy = monitor(new Account());
        ReentrantReadWriteLock readWrite = new ReentrantReadWriteLock();
        Semaphore semaphore = new Semaphore(1);
        contend("monitor", monitor(new Account()));
        contend("busy", busy, busy, () -> Spin.until(System.nanoTime() + HOLD_MILLIS * 1_000_000));
        contend("reentrant", guard(new ReentrantLock()));
        contend("fair", guard(new ReentrantLock(true)));
        contend("readers", guard(readWrite.writeLock()), guard(readWrite.readLock()), () -> Thread.sleep(HOLD_MILLIS));
        contend("stamped", guard(new StampedLock().asWriteLock()));
        contend("semaphore", guard(semaphore::acquire, semaphore::release));

        BlockingQueue<String> queue = new ArrayBlockingQueue<>(1);
        CountDownLatch latch = new CountDownLatch(1);
        Account account = new Account();
        queue.poll(1, TimeUnit.MILLISECONDS);
        idle("queue", queue::take, () -> queue.put("work"));
        idle("latch", latch::await, latch::countDown);
        Step notice = () -> account.wait(500);
        Guard own = monitor(account);
        idle("notice", () -> own.around(notice), () -> {});
    }

    /* Each of two threads holds one lock and wants the other's. */
    static void deadlock() throws InterruptedException {
        Guard monitor = monitor(new Account());
        Guard lock = guard(new ReentrantLock());
        CountDownLatch holding = new CountDownLatch(2);
        Step meet = () -> {
            holding.countDown();
            holding.await();
        };
        Thread left = start("left", () -> monitor.around(() -> {
            meet.run();
            lock.around(() -> {});
        }));
        Thread right = start("right", () -> lock.around(() -> {
            meet.run();
            monitor.around(() -> {});
        }));
        holding.await();
        while (left.getState() != Thread.State.WAITING || right.getState() != Thread.State.BLOCKED) {
            Thread.sleep(10);
        }
        System.out.println("stuck");
    }

    public static void main(String[] args) throws InterruptedException, IOException {
        if (args.length > 0) {
            System.out.println("ready");
            System.in.read();
        }
        runAll(Thread::new);
        if (args.length > 0) {
            deadlock();
        }
    }
}
