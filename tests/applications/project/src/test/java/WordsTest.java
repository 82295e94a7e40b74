import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import org.junit.Test;

public class WordsTest {
    @Test(timeout = 60_000)
    public void counts() {
        assertEquals("{be=2, not=1, or=1, to=2}", Words.count("to be or not to be").toString());
    }

    @Test
    public void refusesNull() {
        assertThrows(NullPointerException.class, () -> Words.count(null));
    }

    @Test
    public void runsOnWinnow() {
        assertEquals("Winnow VM for OpenJDK", System.getProperty("java.vm.name"));
    }
}
