import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Virtual threads that are all within a traced call at once, and move between carriers. */
public final class TraceVirtual {
    static final int THREADS = 5000;
    static final CountDownLatch ARRIVED = new CountDownLatch(THREADS);

    static void step() {
        Thread.yield();
    }

    static void await() throws InterruptedException {
        ARRIVED.countDown();
        ARRIVED.await();
    }

    static Void serve(int request) throws InterruptedException {
        step();
        await();
        step();
        if (request % 5 == 0) {
            throw new IllegalStateException();
        }
        return null;
    }

    public static void main(String[] arguments) {
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < THREADS; i++) {
                int request = i;
                executor.submit(() -> {
                    step();
                    return serve(request);
                });
            }
        }
    }
}
