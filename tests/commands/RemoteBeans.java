import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** Asks this process's own JMX agent for the VM's name. */
public class RemoteBeans {
    public static void main(String[] arguments) throws Exception {
        String port = System.getProperty("com.sun.management.jmxremote.port");
        String address = "service:jmx:rmi:///jndi/rmi://127.0.0.1:" + port + "/jmxrmi";
        try (JMXConnector connector = JMXConnectorFactory.connect(new JMXServiceURL(address))) {
            ObjectName runtime = new ObjectName("java.lang:type=Runtime");
            System.out.println(connector.getMBeanServerConnection().getAttribute(runtime, "VmName"));
        }
    }
}
