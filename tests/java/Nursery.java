import java.util.concurrent.locks.LockSupport;

/** Prints "ready", and starts a thread that never ends every 20 ms. */
final class Nursery {
    private Nursery() {}

    public static void main(String[] args) throws InterruptedException {
        System.out.println("ready");
        for (int i = 0; i < 10_000; i++) {
            Spin.start("child", LockSupport::park);
            Thread.sleep(20);
        }
    }
}
