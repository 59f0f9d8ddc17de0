package com.codingame.gameengine.core;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import org.apache.commons.lang3.math.NumberUtils;

/** A game for the tests, under the name of the SDK's main class: each bot says a number, which is its score. */
public final class RefereeMain {
    /** State that would reach the next game, if that got the same class. */
    private static int requests;

    private RefereeMain() {}

    private static List<String> receive(Scanner in) {
        int count = Integer.parseInt(in.nextLine().replaceAll("\\D", ""));
        List<String> lines = new ArrayList<>();
        while (lines.size() < count) {
            lines.add(in.nextLine());
        }
        return lines;
    }

    private static void send(PrintStream out, String name, Object... lines) {
        out.println("[[" + name + "] " + lines.length + "]");
        for (Object line : lines) {
            out.println(line);
        }
    }

    public static void main(String[] arguments) {
        try (Scanner in = new Scanner(System.in)) {
            List<String> init = receive(in);
            Object[] scores = new Object[Integer.parseInt(init.remove(0))];
            if (init.contains("throw=yes")) {
                throw new IllegalStateException("thrown, as asked");
            }
            for (int seat = 0; seat < scores.length; seat++) {
                receive(in);
                send(System.out, "NEXT_PLAYER_INPUT", "é " + ++requests + " " + System.getProperty("league.level") + " " + init);
                send(System.out, "NEXT_PLAYER_INFO", seat, 1, 60_000);
                scores[seat] = seat + " " + NumberUtils.toInt(String.join("", receive(in)), -1);
            }
            System.err.println("process " + ProcessHandle.current().pid());
            send(System.out, "SCORES", scores);
        }
    }
}
