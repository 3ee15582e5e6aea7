package sampler;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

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
    private final Predicate<EventType> wanted;
    private List<RecordedEvent> batch;
    private long handle;

    Subscription(String options, Predicate<EventType> wanted) {
        this.wanted = wanted;
        Agent.load();
        handle = Agent.openStream(Texts.encode(options));
    }

    /** Waits for the next events, and gives them in the order of their ends; null after the last. */
    List<RecordedEvent> read() {
        batch = new ArrayList<>();
        if (!Agent.readStream(handle, this)) {
            return null;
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
            while (Agent.readStream(handle, null)) {
                continue;
            }
        } finally {
            synchronized (this) {
                Agent.freeStream(handle);
                handle = 0;
            }
        }
    }

    // The agent calls the next three from within readStream.

    private void forgetIds() {
        for (Known<?> known : Arrays.asList(types, frames, threads, labels)) {
            known.byId.clear();
        }
    }

    private boolean wants(long type) {
        return wanted.test(types.get(type));
    }

    private void add(long type, long startNanos, int thread, int labelSet, long[] numbers,
            Object[] objects) {
        for (int i = 0; i < objects.length; i++) {
            if (objects[i] instanceof byte[]) {
                objects[i] = Texts.decode((byte[]) objects[i]);
            } else if (objects[i] != null) {
                objects[i] = stackOf((int[]) objects[i]);
            }
        }
        batch.add(new RecordedEvent(types.get(type), startNanos,
                thread == 0 ? null : threads.get(thread), labels.get(labelSet), numbers, objects));
    }

    private List<Frame> stackOf(int[] rootFirst) {
        Frame[] stack = new Frame[rootFirst.length];
        for (int i = 0; i < stack.length; i++) {
            stack[i] = frames.get(rootFirst[stack.length - 1 - i]);
        }
        return Collections.unmodifiableList(Arrays.asList(stack));
    }

    private static Map<String, String> mapOf(String[] pairs) {
        Map<String, String> map = new LinkedHashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            map.put(pairs[i], pairs[i + 1]);
        }
        return Collections.unmodifiableMap(map);
    }
}
