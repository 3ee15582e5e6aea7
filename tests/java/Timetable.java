/**
 * Prints when it worked in each of two methods and when it collected, in milliseconds since the
 * epoch; then the CPU time of two threads that compete in two other methods.
 */
final class Timetable {
    private Timetable() {}

    private static void first() {
        Spin.cpuMillis(40);
    }

    private static void second() {
        Spin.cpuMillis(40);
    }

    private static void timed(String name, Runnable work) throws InterruptedException {
        Thread.sleep(40);
        long start = System.currentTimeMillis();
        work.run();
        System.out.println(name + " " + start + " " + System.currentTimeMillis());
    }

    private static void left(long end) {
        Spin.until(end);
        System.out.println("left " + Spin.cpuNanos());
    }

    private static void right(long end) {
        Spin.until(end);
        System.out.println("right " + Spin.cpuNanos());
    }

    public static void main(String[] args) throws InterruptedException {
        timed("first", Timetable::first);
        timed("collection", System::gc);
        timed("second", Timetable::second);
        long end = System.nanoTime() + 1_500_000_000L;
        Spin.start("left", () -> left(end));
        Spin.start("right", () -> right(end));
    }
}
