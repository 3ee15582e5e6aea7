/** The shortest program: for start-up, and for options that must stop the JVM before it. */
public final class Hello {
    public static void main(String[] args) {
        System.out.println("hello");
    }
}
