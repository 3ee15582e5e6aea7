import java.util.concurrent.locks.LockSupport;

/** A service to watch: it computes, allocates, contends for a lock, and fails one order in four. */
public final class Shop {
    private static final class Till {}

    private static final Till TILL = new Till();
    private static volatile Object kept;

    private static void price() {
        Spin.steps(400_000);
    }

    private static void wrap() {
        kept = new long[40_000];
    }

    static void checkout(int order) {
        synchronized (TILL) {
            price();
            LockSupport.parkNanos(3_000_000);
        }
        wrap();
        if (order % 4 == 0) {
            throw new IllegalStateException();
        }
    }

    private static void serve() {
        for (int order = 0; ; order++) {
            try {
                checkout(order);
            } catch (IllegalStateException expected) {
                Spin.sink++;
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Spin.start("clerk-1", Shop::serve);
        Spin.start("clerk-2", Shop::serve);
        Spin.start("\u5e97\u54e1 \"\\\u001b[2J\n-3", Shop::serve);
        System.out.println("ready");
        Thread.sleep(300_000);
        System.exit(0);
    }
}
