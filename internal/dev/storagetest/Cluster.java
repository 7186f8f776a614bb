import java.io.File;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.crypto.key.KeyProviderFactory;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Runs two name nodes, the first on standby, and a data node. It copies a folder to /lake, which
 * only its owner may enter, and puts /zone/secret in an encryption zone. It then creates a file to
 * say that it is ready. Its disks are beside that file.
 *
 * <p>Arguments: the folder to copy, its owner, the file to create, and each name node's port.
 */
public class Cluster {
  public static void main(String[] arguments) throws Exception {
    java.nio.file.Path source = java.nio.file.Path.of(arguments[0]);
    String owner = arguments[1];
    File readyFile = new File(arguments[2]);
    int standbyPort = Integer.parseInt(arguments[3]);
    int activePort = Integer.parseInt(arguments[4]);

    Configuration settings = new Configuration();
    settings.set("hadoop.security.key.provider.path", "jceks://file" + readyFile + ".keys");
    KeyProvider keys = KeyProviderFactory.getProviders(settings).getFirst();
    keys.createKey("zone", KeyProvider.options(settings));
    keys.flush();
    UserGroupInformation.setConfiguration(settings);
    MiniDFSNNTopology.NSConf service = new MiniDFSNNTopology.NSConf("lakeService")
        .addNN(new MiniDFSNNTopology.NNConf("a").setIpcPort(standbyPort))
        .addNN(new MiniDFSNNTopology.NNConf("b").setIpcPort(activePort));
    MiniDFSCluster cluster = new MiniDFSCluster.Builder(settings, new File(readyFile.getParent(), "data"))
        .nnTopology(new MiniDFSNNTopology().addNameservice(service))
        .build();
    cluster.transitionToActive(1);
    cluster.triggerHeartbeats();

    DistributedFileSystem files = cluster.getFileSystem(1);
    files.mkdirs(new Path("/zone"));
    files.createEncryptionZone(new Path("/zone"), "zone");
    files.createNewFile(new Path("/zone/secret"));
    Path lake = new Path("/lake");
    try (Stream<java.nio.file.Path> walk = Files.walk(source)) {
      for (java.nio.file.Path file : walk.filter(Files::isRegularFile).toList()) {
        try (OutputStream copy = files.create(new Path(lake + "/" + source.relativize(file)))) {
          Files.copy(file, copy);
        }
      }
    }
    files.setPermission(lake, new FsPermission("700"));
    files.setOwner(lake, owner, null);
    readyFile.createNewFile();
    Thread.currentThread().join();
  }
}
