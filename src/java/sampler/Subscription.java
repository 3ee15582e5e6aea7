package sampler;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A recording that the agent decodes for us (agent/api/stream.h). One thread reads it. */
final class Subscription {
    static final String NOTHING = "interval=off,traced=off,custom=off";

    private static final int TYPE = 0;
    private static final int FRAME = 1;
    private static final int THREAD = 2;
    private static final int LABELS = 3;

    /** What the agent's ids of one subject stand for, until it says that they have changed. */
    private final class Known<T> {
        private final Map<Long, T> byId = new HashMap<>();
        private final int subject;
        private final Function<String[], T> make;

        Known(int subject, Function<String[], T> make) {
            this.subject = subject;
            this.make = make;
        }

        T get(long id) {
            T known = byId.get(id);
            if (known == null) {
                known = make.apply(Texts.decodeRow(Agent.describe(handle, subject, id)));
                byId.put(id, known);
            }
            return known;
        }
    }

    private final Known<EventType> types = new Known<>(TYPE, EventType::new);
    private final Known<Frame> frames = new Known<>(FRAME, Frame::new);
    private final Known<RecordedThread> threads = new Known<>(THREAD, RecordedThread::new);
    private final Known<Map<String, String>> labels = new Known<>(LABELS, Subscription::mapOf);
    private long handle;

    Subscription(String options) {
        Agent.load();
        handle = Agent.openStream(Texts.encode(options));
    }

    /** Waits for the next events, and gives them in the order of their ends; null after the last. */
    List<RecordedEvent> read() {
        byte[] block = Agent.readStream(handle, true);
        if (block == null) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(block).order(ByteOrder.nativeOrder());
        if (in.get() != 0) {
            Arrays.asList(types, frames, threads, labels).forEach(known -> known.byId.clear());
        }
        List<RecordedEvent> batch = new ArrayList<>();
        List<List<Frame>> stacks = new ArrayList<>();
        while (in.hasRemaining()) {
            batch.add(takeEvent(in, stacks));
        }
        batch.sort(Comparator.comparingLong(RecordedEvent::endNanos));
        return batch;
    }

    /** From any thread. What has happened until now can still be read. */
    synchronized void end() {
        if (handle != 0) {
            Agent.endStream(handle);
        }
    }

    /** Ends it, waits until the agent has let go of it, and frees it. */
    void finish() {
        end();
        try {
            while (Agent.readStream(handle, false) != null) {
                continue;
            }
        } finally {
            synchronized (this) {
                Agent.freeStream(handle);
                handle = 0;
            }
        }
    }

    private RecordedEvent takeEvent(ByteBuffer in, List<List<Frame>> stacks) {
        EventType type = types.get(in.getLong());
        long startNanos = in.getLong();
        int thread = in.getInt();
        int labelSet = in.getInt();
        long[] numbers = new long[type.kinds.length];
        Object[] objects = new Object[numbers.length];
        for (int i = 0; i < numbers.length; i++) {
            if (type.kinds[i] == FieldKind.STACK) {
                objects[i] = takeStack(in, stacks);
            } else if (type.kinds[i] == FieldKind.TEXT) {
                byte[] text = new byte[in.getInt()];
                in.get(text);
                objects[i] = Texts.decode(text);
            } else {
                numbers[i] = in.getLong();
            }
        }
        return new RecordedEvent(type, startNanos, thread == 0 ? null : threads.get(thread),
                labels.get(labelSet), numbers, objects);
    }

    private List<Frame> takeStack(ByteBuffer in, List<List<Frame>> stacks) {
        int number = in.getInt();
        if (number > stacks.size()) {
            Frame[] stack = new Frame[in.getInt()];
            for (int i = stack.length - 1; i >= 0; i--) {
                stack[i] = frames.get(in.getInt());
            }
            stacks.add(Collections.unmodifiableList(Arrays.asList(stack)));
        }
        return number == 0 ? null : stacks.get(number - 1);
    }

    private static Map<String, String> mapOf(String[] pairs) {
        Map<String, String> map = new LinkedHashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            map.put(pairs[i], pairs[i + 1]);
        }
        return Collections.unmodifiableMap(map);
    }
}
