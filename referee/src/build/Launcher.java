import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Plays one game of CodinGame's SDK after another in one JVM.
 *
 * <p>Games keep state in static fields, so each gets new copies of its own classes and of the SDK's.
 * Only the JDK and a few libraries are shared, and those are what is slow to start.
 */
final class Launcher extends ClassLoader {
    private static final String MAIN = "com.codingame.gameengine.core.RefereeMain";
    private static final List<String> SHARED = List.of(
            "com.google.", "jakarta.", "javax.", "kotlin.", "net.sf.cglib.", "org.aopalliance.",
            "org.apache.", "org.objectweb.", "org.slf4j.");
    /** The code of each class that is loaded anew; empty for one that is shared. */
    private static final Map<String, Optional<byte[]>> CODE = new ConcurrentHashMap<>();

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] code = CODE.computeIfAbsent(name, Launcher::read).orElse(null);
        if (code == null) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, code, 0, code.length);
    }

    private static Optional<byte[]> read(String name) {
        String file = name.replace('.', '/') + ".class";
        if (SHARED.stream().anyMatch(name::startsWith) || getPlatformClassLoader().getResource(file) != null) {
            return Optional.empty();
        }
        try (InputStream code = getSystemResourceAsStream(file)) {
            return code == null ? Optional.empty() : Optional.of(code.readAllBytes());
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** The line that opens the next game, or null at the end. The last game may have left a line unread. */
    private static String awaitGame(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next >= 0; next = in.read()) {
            line.append((char) next);
            if (next == '\n' && line.indexOf("[[INIT]") == 0) {
                return line.toString();
            } else if (next == '\n') {
                line.setLength(0);
            }
        }
        return null;
    }

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        PrintStream out = new PrintStream(
                new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16),
                false, StandardCharsets.UTF_8);
        InputStream in = new FilterInputStream(System.in) {
            @Override
            public int read(byte[] bytes, int start, int length) throws IOException {
                out.flush();
                return super.read(bytes, start, length);
            }

            @Override
            public void close() {
                // The SDK closes its input after a game, but the next game needs it.
            }
        };
        Properties properties = System.getProperties();
        for (String init = awaitGame(in); init != null; init = awaitGame(in)) {
            System.setProperties((Properties) properties.clone());
            System.setIn(new SequenceInputStream(new ByteArrayInputStream(init.getBytes(StandardCharsets.UTF_8)), in));
            System.setOut(out);
            ClassLoader game = new Launcher();
            Thread.currentThread().setContextClassLoader(game);
            try {
                game.loadClass(MAIN).getMethod("main", String[].class).invoke(null, (Object) arguments);
            } finally {
                out.flush();
            }
        }
    }
}
