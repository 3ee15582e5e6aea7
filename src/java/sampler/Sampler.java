package sampler;

import java.nio.file.Path;

/**
 * Controls the profiler, and labels what it records. All methods may be called from any thread.
 *
 * <pre>{@code
 * int id = Sampler.start("interval=1ms,file=run.smp");
 * try (Scope scope = Sampler.label("endpoint", "/pay")) {
 *     pay();
 * }
 * Sampler.stop(id);
 * }</pre>
 */
public final class Sampler {
    private static final int LATEST = 0;

    private Sampler() {}

    /**
     * Loads libsampler.so, unless the JVM has it. Starting, streams and snapshots do this
     * themselves; labels and events never do. It is the file that the property
     * {@code sampler.library} names, or the one installed with sampler.jar or beside it, or the one
     * on {@code java.library.path}.
     *
     * @throws SamplerException if there is none, or it cannot work in this JVM
     */
    public static void load() {
        Agent.load();
    }

    /** Whether the agent is in this JVM, by {@code -agentpath}, by attaching or by {@link #load}. */
    public static boolean isLoaded() {
        return Agent.linked;
    }

    /**
     * Begins a recording, which lasts until it is stopped or the JVM exits.
     *
     * @param options as for {@code -agentpath}, such as {@code "interval=1ms,file=run.smp"}
     * @return its id, which {@code sampler status} shows too
     * @throws SamplerException if an option is wrong, or the file cannot be written
     */
    public static int start(String options) {
        load();
        return Agent.start(Texts.encode(options));
    }

    /** Stops the recording that was started last, by any means. */
    public static void stop() {
        stop(LATEST);
    }

    /**
     * Stops a recording, and returns once its file is complete.
     *
     * @throws SamplerException if it is not running, or its file could not be written
     */
    public static void stop(int id) {
        load();
        Agent.stop(id);
    }

    /** Dumps the latest recording that has a window, or else the latest. */
    public static void dump(Path file) {
        dump(LATEST, file);
    }

    /**
     * Copies what a recording holds into a file, and lets it go on.
     *
     * @throws SamplerException if it is not running, or the file cannot be written
     */
    public static void dump(int id, Path file) {
        load();
        Agent.dump(id, Texts.encode(file.toFile().getPath()));
    }

    /** The threads, classes, heap, collections, hot methods and traced methods at this moment. */
    public static Snapshot snapshot() {
        load();
        byte[] rows = Agent.snapshot();
        if (rows == null) {
            Subscription awake = new Subscription(Subscription.NOTHING);
            try {
                rows = Agent.snapshot();
            } finally {
                awake.finish();
            }
        }
        if (rows == null) {
            throw new SamplerException("the JVM is exiting", null);
        }
        return new Snapshot(Texts.decodeRow(rows));
    }

    /**
     * Marks the calling thread's samples and events until the scope is closed. Labels nest, and the
     * innermost value of a key holds. A key or value is cut at 200 bytes of UTF-8. With a null key
     * or value, or without the agent, this does nothing.
     */
    public static Scope label(String key, String value) {
        LabelSlot slot = Agent.linked && key != null && value != null ? LabelSlot.own() : null;
        return new Scope(slot, slot == null ? 0 : slot.push(key, value));
    }
}
