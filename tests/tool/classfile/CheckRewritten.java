import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.util.CheckClassAdapter;

/** Rewrites each JDK module or jar, has ASM check it, and prints how many methods took probes. */
public final class CheckRewritten {
    private static int methods;

    private static native byte[] rewrite(byte[] original);

    public static void main(String[] sources) throws IOException {
        System.loadLibrary("rewriter");
        for (String source : sources) {
            Path root = source.endsWith(".jar")
                    ? FileSystems.newFileSystem(Paths.get(source), (ClassLoader) null).getPath("/")
                    : FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules", source);
            methods = 0;
            try (Stream<Path> files = Files.walk(root)) {
                for (Path file : (Iterable<Path>) files::iterator) {
                    if (file.toString().endsWith(".class")) {
                        check(file, Files.readAllBytes(file));
                    }
                }
            }
            System.out.println(source + " " + methods);
        }
    }

    private static ClassNode read(byte[] bytes) {
        // ASM refuses versions newer than itself, though their code is no different.
        bytes[7] = (byte) Math.min(bytes[7], Opcodes.V17);
        ClassNode node = new ClassNode();
        new ClassReader(bytes).accept(node, 0);
        return node;
    }

    private static RuntimeException complaint(ClassNode node) {
        try {
            node.accept(new CheckClassAdapter(null, true));
            return null;
        } catch (RuntimeException e) {
            return e;
        }
    }

    private static void check(Path file, byte[] original) {
        byte[] rewritten = rewrite(original);
        if (rewritten == null) {
            return;
        }
        ClassNode before = read(original);
        ClassNode after = read(rewritten);
        for (int i = 0; i < before.methods.size(); i++) {
            MethodNode old = before.methods.get(i);
            MethodNode probed = after.methods.get(i);
            methods += probed.maxLocals - old.maxLocals;
            List<String> expected = outline(old, old.maxLocals);
            List<String> found = outline(probed, old.maxLocals);
            if (!found.subList(0, expected.size()).equals(expected)) {
                throw new AssertionError(file + ": " + old.name + " changed its code or its lines");
            }
        }
        RuntimeException complaint = complaint(after);
        if (complaint != null) {
            if (complaint(before) == null) {
                throw new AssertionError(file.toString(), complaint);
            }
            System.err.println(file + ": ASM refuses the original too");
        }
    }

    /** Each opcode with its line, without the probes and their arguments. */
    private static List<String> outline(MethodNode method, int tokenSlot) {
        List<String> outline = new ArrayList<>();
        int line = 0;
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction instanceof LineNumberNode) {
                line = ((LineNumberNode) instruction).line;
            } else if (instruction instanceof MethodInsnNode
                    && ((MethodInsnNode) instruction).owner.equals("java/lang/SamplerProbe")) {
                if (!((MethodInsnNode) instruction).name.equals("exit")) {
                    outline.remove(outline.size() - 1);
                }
            } else if (instruction.getOpcode() >= 0 && !(instruction instanceof VarInsnNode
                    && ((VarInsnNode) instruction).var == tokenSlot)) {
                outline.add(line + ":" + instruction.getOpcode());
            }
        }
        return outline;
    }
}
