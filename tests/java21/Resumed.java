import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Virtual threads that go 50 calls deep, give up their carrier, and work when they resume, until
 * each has made ROUNDS descents. Prints each one's id and name. Garbage keeps the collector busy.
 */
public final class Resumed {
    static final int DEPTH = 50;
    static volatile Object sink;
    static volatile long total;

    static void work() {
        long value = total;
        for (int i = 0; i < 100_000; i++) {
            value = value * 6364136223846793005L + (value >>> 29);
        }
        total = value;
        for (int i = 0; i < 16; i++) {
            sink = new long[1024];
        }
    }

    static int descend(int depth, int round) {
        if (depth == DEPTH / 2 && round % 2 == 0) {
            Thread.yield(); // leaves older frames in a chunk of their own after a collection
        }
        if (depth < DEPTH) {
            return descend(depth + 1, round) + 1;
        }
        if (round % 8 == 0) {
            LockSupport.parkNanos(100_000);
        } else {
            Thread.yield();
        }
        work();
        return 0;
    }

    static void task(int rounds) {
        for (int round = 0; round < rounds; round++) {
            descend(1, round);
        }
    }

    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        if (arguments.length > 1) {
            Thread.ofVirtual().start(() -> task(1)).join();
            System.out.println("ready");
            System.in.read();
        }
        List<Thread> threads = new ArrayList<>();
        for (String name : List.of("plain", "café", "漢字😀", "")) {
            threads.add(Thread.ofVirtual().name(name).start(() -> task(rounds)));
        }
        for (Thread thread : threads) {
            thread.join();
            System.out.println("thread " + thread.threadId() + " " + thread.getName());
        }
    }
}
