import java.util.Scanner;
import sampler.Traced;

/** Uses nothing of sampler.jar but the annotation. Calls its method for each line of input. */
public final class TraceMarked {
    private TraceMarked() {}

    @Traced
    static void serve(String line) {
        System.out.println("served " + line);
    }

    public static void main(String[] arguments) {
        System.out.println("ready");
        for (Scanner input = new Scanner(System.in, "UTF-8"); input.hasNextLine();) {
            serve(input.nextLine());
        }
    }
}
