import java.util.ArrayList;
import java.util.List;

/** A program for docs/reports.md, with objects that are removed, rewound and left on the heap. */
public class Report {
    record Point(double x, double y) {}

    record Hit(int ray, double distance) {}

    static class Log {
        static Hit last;
        static String message;

        static void note(Hit hit) {
            last = hit;
        }
    }

    static double distance(int ray) {
        Point point = new Point(ray % 640, ray / 640);
        return Math.hypot(point.x(), point.y());
    }

    static double blur(int ray) {
        double[] samples = new double[2 + ray % 5];
        for (int i = 0; i < samples.length; i++)
            samples[i] = distance(ray + i);
        return samples[ray % samples.length];
    }

    static void trace(int ray, List<Integer> bright) {
        Hit hit = new Hit(ray, blur(ray));
        Log.note(hit);
        if (ray % 4 == 0)
            bright.add(ray);
        if (ray % 16 == 0)
            Log.message = Integer.toHexString(ray);
    }

    public static void main(String[] arguments) {
        List<Integer> bright = new ArrayList<>();
        for (int ray = 0; ray < 3_000_000; ray++)
            trace(ray, bright);
        System.out.println(bright.size());
    }
}
