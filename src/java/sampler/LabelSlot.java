package sampler;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * A thread's labels, in memory that the agent's signal handler reads (sigsafe/labels.h). A thread
 * owns a slot from its first label until its last one ends. The value is the owner's id, or 0.
 */
@SuppressWarnings("serial")
final class LabelSlot extends AtomicLong {
    private static final int BUCKETS = 8192;
    private static final int OWNER_AT = 0;
    private static final int USED_AT = 8;
    private static final int TEXT_AT = 16;
    private static final int TEXT_END = TEXT_AT + 480;
    private static final int VALUE_BYTES = 200;
    private static final int LEAST_VALUE_BYTES = 16;
    private static final int MAX_DEPTH = 16;
    private static final AtomicReferenceArray<LabelSlot> buckets =
            new AtomicReferenceArray<>(BUCKETS);

    private final ByteBuffer memory;
    private final LabelSlot next;
    private final int[] serials = new int[MAX_DEPTH]; // of the open labels
    private int serial;
    private int depth;
    private int end = TEXT_AT;
    private long lastOwner;
    /** The outermost key stays in place for the next label, which often has it too. */
    private String firstKey;
    private int firstValueAt;

    private LabelSlot(ByteBuffer memory, LabelSlot next) {
        this.memory = memory.order(ByteOrder.nativeOrder());
        this.next = next;
    }

    /** The calling thread's slot, or null if there can be no more. */
    static LabelSlot own() {
        Thread thread = Thread.currentThread();
        long id = Threads.idOf(thread);
        LabelSlot first = buckets.get((int) id & BUCKETS - 1);
        for (LabelSlot slot = first; slot != null; slot = slot.next) {
            if (slot.get() == id) {
                return slot;
            }
        }
        LabelSlot slot = first;
        while (slot != null && !(slot.get() == 0 && slot.compareAndSet(0, id))) {
            slot = slot.next;
        }
        return slot != null && slot.lastOwner == id ? slot : takeOver(slot, thread, id);
    }

    private static LabelSlot takeOver(LabelSlot free, Thread thread, long id) {
        LabelSlot slot = free == null ? add(id) : free;
        if (slot != null) {
            slot.lastOwner = id;
            slot.memory.putLong(OWNER_AT, id);
            if (!Threads.isVirtual(thread)) {
                Agent.bindThread(id);
            }
        }
        return slot;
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
        int valueAt = level == 0 && key == firstKey ? firstValueAt : putKey(level, start, key);
        if (valueAt == 0) {
            return 0;
        }
        end = Texts.put(memory, valueAt, value, Math.min(VALUE_BYTES, TEXT_END - 1 - valueAt));
        memory.putInt(USED_AT, end - TEXT_AT);
        depth = level + 1;
        serials[level] = ++serial;
        return (long) serial << 32 | level << 16 | start;
    }

    private int putKey(int level, int start, String key) {
        int room = Math.min(VALUE_BYTES, TEXT_END - LEAST_VALUE_BYTES - start);
        if (level > 0 && (level >= MAX_DEPTH || room < key.length())) {
            Agent.loseLabel();
            return 0;
        }
        int valueAt = Texts.put(memory, start, key, room);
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
        depth = level;
        end = (int) mark & 0xffff;
        memory.putInt(USED_AT, end - TEXT_AT);
        if (level == 0) {
            lazySet(0);
        }
    }
}
