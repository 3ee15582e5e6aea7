package sampler;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Passes this JVM's events to callbacks as they happen.
 *
 * <pre>{@code
 * try (EventStream stream = new EventStream()) {
 *     stream.enable("cpu_load").withPeriod(Duration.ofSeconds(1));
 *     stream.enable("gc").withThreshold(Duration.ofMillis(10));
 *     stream.onEvent(System.out::println);
 *     stream.start();
 * }
 * }</pre>
 *
 * <p>Callbacks run one at a time, on one thread. If they fall behind, this stream loses events and
 * counts them; neither the application nor any other recording waits for it.
 */
public final class EventStream implements AutoCloseable {
    private final String options;
    private final Map<String, EventSettings> enabled = new ConcurrentHashMap<>();
    private final Set<String> asked = new HashSet<>(); // by enable, rather than onEvent
    private final Map<String, List<Consumer<RecordedEvent>>> named = new ConcurrentHashMap<>();
    private final List<Consumer<RecordedEvent>> general = new CopyOnWriteArrayList<>();
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile Consumer<Throwable> errorHandler = Throwable::printStackTrace;
    private volatile Subscription subscription;
    private volatile Thread reader;
    private volatile boolean closed;
    private volatile long lostEvents;

    /** A stream in which nothing is enabled yet. */
    public EventStream() {
        this("");
    }

    /** A stream with further options of the agent's, such as {@code "trace=com.acme.*:5ms"}. */
    public EventStream(String options) {
        this.options = Objects.requireNonNull(options);
    }

    /**
     * Asks for the events of this name: one of the profiler's, or one of the application's, in which
     * a star stands for any text. "call" is each call of a method that is {@link Traced}.
     *
     * @throws IllegalStateException once the stream has started
     */
    public synchronized EventSettings enable(String name) {
        checkNotStarted();
        asked.add(name);
        return enabled.computeIfAbsent(name, absent -> new EventSettings(this, name));
    }

    /** Asks for the events of this class. */
    public EventSettings enable(Class<? extends Event> type) {
        return enable(CustomType.nameOf(type));
    }

    /** Adds a callback for the events of exactly this name, and enables them if need be. */
    public synchronized void onEvent(String name, Consumer<RecordedEvent> callback) {
        Objects.requireNonNull(callback);
        if (!enabled.containsKey(name)) {
            if (!isInPattern(name)) {
                checkNotStarted();
            }
            enabled.put(name, new EventSettings(this, name));
        }
        named.computeIfAbsent(name, absent -> new CopyOnWriteArrayList<>()).add(callback);
    }

    /** Adds a callback for all events that are enabled. */
    public void onEvent(Consumer<RecordedEvent> callback) {
        general.add(Objects.requireNonNull(callback));
    }

    /** Takes what callbacks throw, which is otherwise printed. The stream goes on either way. */
    public void onError(Consumer<Throwable> handler) {
        errorHandler = Objects.requireNonNull(handler);
    }

    /** How many events this stream has lost so far, because it or the agent fell behind. */
    public long getLostEvents() {
        return lostEvents;
    }

    /**
     * Runs the callbacks on this thread, until the stream is closed or the thread is interrupted.
     *
     * @throws SamplerException if the agent is absent, or refuses a setting
     */
    public void start() {
        open();
        run();
    }

    /**
     * Runs the callbacks on a daemon thread. They get every event from when this returns.
     *
     * @throws SamplerException if the agent is absent, or refuses a setting
     */
    public void startAsync() {
        Thread thread = new Thread(this::run, "sampler-stream");
        thread.setDaemon(true);
        open();
        thread.start();
    }

    /** Ends the stream, and waits until the callbacks have had every event up to this moment. */
    public void stop() throws InterruptedException {
        end();
        if (Thread.currentThread() != reader) {
            awaitTermination();
        }
    }

    /** Ends the stream without waiting. No further event is passed on. */
    @Override
    public void close() {
        closed = true;
        end();
    }

    /** Waits until the stream has ended, and its last callback has returned. */
    public void awaitTermination() throws InterruptedException {
        ended.await();
    }

    /** The same for at most so long. Returns whether it has ended. */
    public boolean awaitTermination(Duration timeout) throws InterruptedException {
        return ended.await(timeout.toNanos(), TimeUnit.NANOSECONDS);
    }

    void checkNotStarted() {
        if (subscription != null || ended.getCount() == 0) {
            throw new IllegalStateException("the stream has been started or closed already");
        }
    }

    /** Whether a name with a star brings these events, so that its settings hold for them. */
    private boolean isInPattern(String name) {
        return new EventSettings(this, name).option(options).startsWith("custom=")
                && asked.stream().anyMatch(
                        glob -> name.matches(Pattern.quote(glob).replace("*", "\\E.*\\Q")));
    }

    private synchronized void end() {
        if (subscription == null) {
            ended.countDown();
        } else {
            subscription.end();
        }
    }

    private synchronized void open() {
        checkNotStarted();
        StringBuilder all = new StringBuilder(Subscription.NOTHING).append(",flush=20ms,");
        all.append(options);
        long periodicNanos = Long.MAX_VALUE;
        for (EventSettings settings : enabled.values()) {
            if (asked.contains(settings.name) || !isInPattern(settings.name)) {
                all.append(',').append(settings.option(options));
            }
            if (settings.periodicNanos() > 0) {
                periodicNanos = Math.min(periodicNanos, settings.periodicNanos());
            }
        }
        if (periodicNanos < Long.MAX_VALUE) {
            all.append(",periodic=").append(periodicNanos).append("ns");
        }
        subscription = new Subscription(all.toString());
    }

    private void run() {
        reader = Thread.currentThread();
        try {
            List<RecordedEvent> events;
            while (!closed && !reader.isInterrupted() && (events = subscription.read()) != null) {
                for (int i = 0; i < events.size() && !closed; i++) {
                    dispatch(events.get(i));
                }
            }
        } finally {
            subscription.finish();
            ended.countDown();
        }
    }

    private void dispatch(RecordedEvent event) {
        String name = event.getEventType().getName();
        if (name.equals("counter") && isOurLoss(event.getString("name"))) {
            lostEvents += event.getLong("added");
        }
        // The agent has cut the application's events to what this stream asked for.
        EventSettings settings = enabled.get(name);
        if (!event.getEventType().isCustom && (settings == null || !settings.admits(event))) {
            return;
        }
        call(named.get(name), event);
        call(general, event);
    }

    private boolean isOurLoss(String counter) {
        return counter.equals("custom.lost") || counter.endsWith(".lost")
                && enabled.containsKey(counter.substring(0, counter.lastIndexOf('.')));
    }

    private void call(List<Consumer<RecordedEvent>> callbacks, RecordedEvent event) {
        for (int i = 0; callbacks != null && i < callbacks.size(); i++) {
            try {
                callbacks.get(i).accept(event);
            } catch (Throwable failure) {
                report(failure);
            }
        }
    }

    private void report(Throwable failure) {
        try {
            errorHandler.accept(failure);
        } catch (Throwable again) {
            again.printStackTrace();
        }
    }
}
