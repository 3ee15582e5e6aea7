package sampler;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Memory in which an event passes to the agent. It is borrowed for one commit, since there may be
 * too many virtual threads for each to have its own. The value is 1 while it is taken.
 */
@SuppressWarnings("serial")
final class Scratch extends AtomicInteger {
    static final int BYTES = 32 * 1024;

    /** A thread may be preempted while it holds one, so there are more than CPUs. */
    private static final int USUAL =
            Integer.highestOneBit(4 * Runtime.getRuntime().availableProcessors());
    private static final AtomicReferenceArray<Scratch> all =
            new AtomicReferenceArray<>(USUAL + 256);

    final ByteBuffer memory;
    final long address;

    private Scratch(ByteBuffer memory) {
        super(1);
        this.memory = memory.order(ByteOrder.nativeOrder());
        address = Agent.addressOf(memory);
    }

    /** Null when all are taken. */
    static Scratch take(long threadId) {
        for (int i = (int) threadId & USUAL - 1; i < all.length(); i++) {
            Scratch scratch = all.get(i);
            if (scratch == null) {
                return add(i);
            } else if (scratch.compareAndSet(0, 1)) {
                return scratch;
            }
        }
        return null;
    }

    private static Scratch add(int index) {
        ByteBuffer memory = Agent.newScratch();
        Scratch scratch = memory == null ? null : new Scratch(memory);
        all.compareAndSet(index, null, scratch);
        return scratch;
    }

    void giveBack() {
        lazySet(0);
    }
}
