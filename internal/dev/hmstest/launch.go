package hmstest

import (
	"cmp"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-recap/internal/dev/testlevel"
	"terraform-provider-recap/internal/dev/testrun"
	"terraform-provider-recap/internal/dev/testserver"
)

// launch collects the settings with which one server is started.
type launch struct {
	t         testrun.T
	dir       string
	server    *Server
	settings  map[string]string
	flags     []string
	classPath []string
}

func newLaunch(t testrun.T, version Version) *launch {
	t.Helper()
	if javaTools[version] == "" {
		t.Fatalf("no metastore of version %q; use one of %q", version, slices.Sorted(maps.Keys(javaTools)))
	}
	dir := t.TempDir()
	return &launch{
		t: t, dir: dir, server: &Server{version: version},
		settings: map[string]string{
			"hive.metastore.warehouse.dir":       "file:" + filepath.Join(dir, "warehouse"),
			"hive.metastore.schema.verification": "false",
			"metastore.thrift.bind.host":         "127.0.0.1",
			// The defaults of these name classes that the standalone server lacks.
			"metastore.expression.proxy":    "org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy",
			"metastore.task.threads.always": "org.apache.hadoop.hive.metastore.events.EventCleanerTask",
			// Background work would only take processor time from the tests.
			"metastore.compactor.initiator.on":       "false",
			"metastore.compactor.cleaner.on":         "false",
			"metastore.housekeeping.threads.on":      "false",
			"metastore.housekeeping.leader.election": "host",
		},
		flags: []string{
			"-Xmx1g", "-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256m", "-XX:+UseSerialGC", "-XX:-UsePerfData",
			// These save a quarter of the start-up time. Huge pages are an option on Linux only.
			"-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseTransparentHugePages", "-XX:MetaspaceSize=256m",
			"-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote",
			// Hive's SerDes and our agent reach into java.net. Java 8 lets them, and ignores the option.
			"--add-opens=java.base/java.net=ALL-UNNAMED",
			"-Dderby.system.durability=test", "-Dderby.locks.deadlockTimeout=1", "-Dderby.language.statementCacheSize=1000",
		},
		classPath: []string{dir, getServerDirectory(), testrun.FindTool(t, "hive-support"), filepath.Join(testrun.FindTool(t, "hive-"+string(version)), "*")},
	}
}

// getServerDirectory returns the directory of the files that every test metastore loads.
func getServerDirectory() string {
	return filepath.Join(testlevel.Root(), "internal", "dev", "hmstest", "server")
}

// useDerby gives the server an empty embedded database, and returns its directory.
func (l *launch) useDerby() string {
	l.t.Helper()
	database := filepath.Join(l.dir, "database")
	empty := testrun.FindTool(l.t, "hive-"+string(l.server.version)+"-database")
	testrun.Check(l.t, os.CopyFS(database, os.DirFS(empty)), "copying the empty database")
	l.settings["javax.jdo.option.ConnectionURL"] = "jdbc:derby:" + database
	return database
}

func (l *launch) writeSettings() {
	l.t.Helper()
	// Hive reads one file and Hadoop's security code the other.
	testserver.WriteHadoopSettings(l.t, l.dir, l.settings, "hivemetastore-site.xml", "core-site.xml")
}

func (l *launch) addDerbyNetwork() {
	if l.server.version == Hive23 {
		l.classPath = append(l.classPath, filepath.Join(testrun.FindTool(l.t, "derby-network"), "*"))
	}
}

func (l *launch) start(options Options) *Server {
	l.t.Helper()
	addr, port := testserver.FreeAddr(l.t)
	l.server.Addr = addr
	l.settings["hive.metastore.thrift.framed.transport.enabled"] = strconv.FormatBool(options.Framed)
	l.settings["hive.metastore.thrift.compact.protocol.enabled"] = strconv.FormatBool(options.Compact)
	if options.HTTP || options.JWT {
		l.settings["metastore.server.thrift.transport.mode"] = "http"
	}
	if options.TLS {
		l.useTLS()
	}
	if options.Password {
		l.usePassword()
	}
	if options.JWT {
		l.useJWT()
	}
	if options.Kerberos != nil {
		l.useKerberos(options.Kerberos, cmp.Or(options.QOP, "auth"))
		l.server.Addr = "localhost:" + port
	}
	if options.Authorization {
		l.useAuthorization()
	}
	maps.Copy(l.settings, options.Settings)
	l.writeSettings()

	arguments := slices.Concat(l.flags, []string{
		"-javaagent:" + testrun.FindTool(l.t, "hive-support"),
		"-Dlog4j.configurationFile=" + filepath.Join(getServerDirectory(), "log4j2.properties"),
		"-cp", strings.Join(l.classPath, string(os.PathListSeparator)),
		"recap.Launcher", "org.apache.hadoop.hive.metastore.HiveMetaStore", "-p", port,
	})
	l.server.URL = "thrift+hms://" + l.server.Addr
	java := exec.Command(testrun.FindTool(l.t, javaTools[l.server.version]), arguments...)
	l.server.process = testserver.Start(l.t, l.dir, java, func() bool { return testserver.Listens(l.t, addr) })
	return l.server
}
