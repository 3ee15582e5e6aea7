/**
 * The Sampler profiler, from inside the application.
 *
 * <p>{@link sampler.Sampler} controls recordings, sets labels and takes snapshots.
 * {@link sampler.EventStream} passes events to callbacks as they happen. {@link sampler.Event} and
 * {@link sampler.Traced} add the application's own events and timings.
 *
 * <p>Where libsampler.so is absent, events, labels and annotations do nothing.
 */
package sampler;
