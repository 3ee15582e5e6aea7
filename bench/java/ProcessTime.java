/** The CPU time of the JVM's living threads, to the nanosecond. */
final class ProcessTime {
    private ProcessTime() {}

    static long nanos() {
        long sum = 0;
        for (java.io.File task : new java.io.File("/proc/self/task").listFiles()) {
            try (java.util.Scanner in = new java.util.Scanner(new java.io.File(task, "schedstat"))) {
                sum += in.nextLong();
            } catch (java.io.FileNotFoundException ended) {
                continue;
            }
        }
        return sum;
    }
}
