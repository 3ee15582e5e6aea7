package sampler;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The memory into which a platform thread writes its events with no call to the agent
 * (agent/api/batches.h). A batch is known by its offset in {@link #SPACE}.
 */
final class Batch {
    static final ByteBuffer SPACE = Agent.batches().order(ByteOrder.nativeOrder());
    static final int BYTES = 8192;
    static final int NONE = -1;

    private static final int END_AT = 0;
    private static final int OWNER_AT = 8;
    private static final int GUESSES = 4096;
    /** By a thread's id, the batch that it probably owns. */
    private static final int[] guesses = new int[GUESSES];

    private Batch() {}

    static int of(long id) {
        int guess = guesses[(int) id & GUESSES - 1];
        if (SPACE.getLong(guess + OWNER_AT) == id) {
            return guess;
        }
        return Threads.isVirtual(Thread.currentThread()) ? NONE : ask(id, false);
    }

    /** For an event that did not fit: an empty batch, unless there was plenty of room. */
    static int renew(int batch, long id) {
        return end(batch) - batch < BYTES / 2 ? NONE : ask(id, true);
    }

    private static int ask(long id, boolean isFull) {
        int batch = Agent.ownBatch(id, isFull);
        if (batch != NONE) {
            guesses[(int) id & GUESSES - 1] = batch;
        }
        return batch;
    }

    static int end(int batch) {
        return SPACE.getInt(batch + END_AT);
    }

    /** Hands on what has been written. HotSpot keeps stores outside the heap in their order. */
    static void publish(int batch, int end) {
        SPACE.putInt(batch + END_AT, end);
    }
}
