package sampler;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * A thread's labels, in memory that the agent's signal handler reads (sigsafe/labels.h). From its first
 * label, a platform thread owns a slot for life, and a virtual one until its last label ends. The
 * value is the owner's id, or 0.
 */
@SuppressWarnings("serial")
final class LabelSlot extends AtomicLong {
    static final int TEXT_BYTES = 480;

    private static final int BUCKETS = 8192;
    private static final int OWNER_AT = 0;
    private static final int USED_AT = 8;
    private static final int TEXT_AT = 16;
    private static final int TEXT_END = TEXT_AT + TEXT_BYTES;
    private static final int VALUE_BYTES = 200;
    private static final int MAX_DEPTH = 16;
    private static final AtomicReferenceArray<LabelSlot> buckets =
            new AtomicReferenceArray<>(BUCKETS);

    private final ByteBuffer memory;
    private final LabelSlot next;
    private final int[] serials = new int[MAX_DEPTH]; // of the open labels
    private int serial;
    private int depth;
    private int end = TEXT_AT;
    private volatile Keeper keeper;
    /** The outermost key stays in place for the next label, which often has it too. */
    private String firstKey;
    private int firstValueAt;

    /** A platform thread, which is spared the claim at each label. */
    private static final class Keeper extends WeakReference<Thread> {
        final long id;

        Keeper(Thread thread, long id) {
            super(thread);
            this.id = id;
        }

        boolean hasEnded() {
            Thread thread = get();
            return thread == null || thread.getState() == Thread.State.TERMINATED;
        }
    }

    private LabelSlot(ByteBuffer memory, LabelSlot next) {
        this.memory = memory.order(ByteOrder.nativeOrder());
        this.next = next;
    }

    private static LabelSlot find(long id) {
        LabelSlot slot = buckets.get((int) id & BUCKETS - 1);
        while (slot != null && slot.get() != id) {
            slot = slot.next;
        }
        return slot;
    }

    /** The calling thread's slot, or null if there can be no more. */
    static LabelSlot own() {
        Thread thread = Thread.currentThread();
        long id = Threads.idOf(thread);
        LabelSlot slot = find(id);
        return slot != null ? slot : claim(thread, id);
    }

    /** Writes the calling thread's labels, and up to seven bytes more. Returns where they end. */
    static int copyOwn(long id, ByteBuffer out, int at) {
        LabelSlot slot = find(id);
        int size = slot == null ? 0 : slot.end - TEXT_AT;
        for (int i = 0; i < size; i += Long.BYTES) {
            out.putLong(at + i, slot.memory.getLong(TEXT_AT + i));
        }
        return at + size;
    }

    private static LabelSlot claim(Thread thread, long id) {
        LabelSlot slot = buckets.get((int) id & BUCKETS - 1);
        while (slot != null && !slot.tryClaim(id)) {
            slot = slot.next;
        }
        if (slot == null && (slot = add(id)) == null) {
            return null;
        }
        slot.memory.putLong(OWNER_AT, id);
        if (!Threads.isVirtual(thread)) {
            slot.keeper = new Keeper(thread, id);
            Agent.bindThread(id);
        }
        return slot;
    }

    private boolean tryClaim(long id) {
        Keeper last = keeper;
        if (last == null) {
            return get() == 0 && compareAndSet(0, id);
        } else if (!last.hasEnded() || !compareAndSet(last.id, id)) {
            return false;
        }
        keeper = null;
        cutTo(0, TEXT_AT);
        return true;
    }

    private static LabelSlot add(long id) {
        ByteBuffer memory = Agent.addLabelSlot(id);
        int bucket = (int) id & BUCKETS - 1;
        while (memory != null) {
            LabelSlot slot = new LabelSlot(memory, buckets.get(bucket));
            slot.lazySet(id);
            if (buckets.compareAndSet(bucket, slot.next, slot)) {
                return slot;
            }
        }
        return null;
    }

    /** Returns what {@link #pop} takes, or 0 when there is no room for the label. */
    long push(String key, String value) {
        int level = depth;
        int start = end;
        if (level > 0 && !hasRoom(key, value)) {
            Agent.loseLabel();
            return 0;
        }
        int valueAt = level == 0 && key == firstKey ? firstValueAt : putKey(level, start, key);
        end = Texts.put(memory, valueAt, value, VALUE_BYTES);
        memory.putInt(USED_AT, end - TEXT_AT);
        depth = level + 1;
        serials[level] = ++serial;
        return (long) serial << 32 | level << 16 | start;
    }

    private boolean hasRoom(String key, String value) {
        int room = TEXT_END - end - 2; // without the two NULs
        return depth < MAX_DEPTH
                && (((long) key.length() + value.length()) * Texts.MOST_BYTES_A_CHAR <= room
                        || Texts.sizeOf(key, VALUE_BYTES) + Texts.sizeOf(value, VALUE_BYTES) <= room);
    }

    private int putKey(int level, int start, String key) {
        int valueAt = Texts.put(memory, start, key, VALUE_BYTES);
        if (level == 0) {
            firstKey = key;
            firstValueAt = valueAt;
        }
        return valueAt;
    }

    void pop(long mark) {
        int level = (int) mark >> 16;
        if (level >= depth || serials[level] != (int) (mark >> 32)) {
            return;
        }
        cutTo(level, (int) mark & 0xffff);
        if (level == 0 && keeper == null) {
            lazySet(0);
        }
    }

    private void cutTo(int level, int start) {
        depth = level;
        end = start;
        memory.putInt(USED_AT, start - TEXT_AT);
    }
}
