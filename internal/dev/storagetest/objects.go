package storagetest

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"terraform-provider-recap/internal/dev/testlevel"
	"terraform-provider-recap/internal/dev/testserver"
	"terraform-provider-recap/internal/storage"
)

const (
	bucket    = "lake"
	accessKey = "reader"
	secretKey = "loopback-only"
)

// StartS3 runs SeaweedFS, which checks signatures.
func StartS3(t testing.TB, folder string) Server {
	t.Helper()
	Isolate(t)
	identities := writeFile(t, t.TempDir(), "s3.json", fmt.Sprintf(
		`{"identities":[{"name":"tests","actions":["Admin"],"credentials":[{"accessKey":%q,"secretKey":%q}]}]}`, accessKey, secretKey))
	arguments := []string{
		"server", "-s3", "-s3.config=" + identities, "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3.ip.bind=127.0.0.1",
		"-master.telemetry=false", "-master.peers=none", "-master.volumeSizeLimitMB=64", "-volume.max=32", "-volume.minFreeSpace=0",
		"-s3.port.iceberg=0",
	}
	addr, port := testserver.FreeAddr(t)
	arguments = append(arguments, "-s3.port="+port)
	for _, option := range []string{"s3.port.grpc", "master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc"} {
		_, port := testserver.FreeAddr(t)
		arguments = append(arguments, "-"+option+"="+port)
	}
	endpoint := "http://" + addr
	put := func(name string, data []byte) error {
		return call(t, http.MethodPut, endpoint+"/"+bucket+"/"+name, data, func(request *http.Request) error {
			const payload = "UNSIGNED-PAYLOAD"
			request.Header.Set("X-Amz-Content-Sha256", payload)
			return v4.NewSigner().SignHTTP(t.Context(), aws.Credentials{AccessKeyID: accessKey, SecretAccessKey: secretKey},
				request, payload, "s3", "us-east-1", time.Now(), func(o *v4.SignerOptions) { o.DisableURIPathEscaping = true })
		})
	}
	// Before it makes a second volume, a new server waits 15 seconds.
	t.Setenv("WEED_MASTER_VOLUME_GROWTH_COPY_1", "1")
	ready := func() bool {
		_ = put("", nil) // The bucket can be made before any file can be stored.
		return put("ready/ready", []byte("ready")) == nil
	}
	start(t, ready, testlevel.Tool(t, "seaweedfs"), arguments...)
	upload(t, folder, put)
	t.Setenv("AWS_ACCESS_KEY_ID", accessKey)
	t.Setenv("AWS_SECRET_ACCESS_KEY", secretKey)
	return Server{Config: storage.Config{S3Endpoint: endpoint}, Root: "s3a://" + bucket}
}

const azureAccount = "warehouse"

// StartAzure runs Azurite, which checks signatures, and puts the account's key in the environment.
func StartAzure(t testing.TB, folder string) Server {
	t.Helper()
	Isolate(t)
	key := base64.StdEncoding.EncodeToString([]byte(secretKey))
	t.Setenv("AZURITE_ACCOUNTS", azureAccount+":"+key)
	addr, port := testserver.FreeAddr(t)
	host := "http://" + addr
	put := func(path string, data []byte) error {
		return call(t, http.MethodPut, host+"/"+azureAccount+"/"+bucket+path+AzureSignature("cw"), data, func(request *http.Request) error {
			request.Header.Set("X-Ms-Blob-Type", "BlockBlob")
			return nil
		})
	}
	start(t, func() bool { return put("?restype=container&", nil) == nil }, testlevel.Tool(t, "azurite"),
		"--blobHost", "127.0.0.1", "--blobPort", port, "--inMemoryPersistence", "--disableTelemetry", "--silent")
	upload(t, folder, func(name string, data []byte) error { return put("/"+name+"?", data) })
	t.Setenv("AZURE_STORAGE_ACCOUNT", azureAccount)
	t.Setenv("AZURE_STORAGE_KEY", key)
	return Server{
		Config: storage.Config{AzureEndpoint: host + "/{account}"},
		Root:   "abfss://" + bucket + "@" + azureAccount + ".dfs.core.windows.net",
	}
}

// AzureSignature returns a shared access signature for StartAzure's account, with permissions such as "rl".
func AzureSignature(permissions string) string {
	const version = "2019-12-12"
	expiry := time.Now().Add(time.Hour).UTC().Format(time.RFC3339)
	mac := hmac.New(sha256.New, []byte(secretKey))
	fmt.Fprintf(mac, "%s\n%s\nb\nco\n\n%s\n\n\n%s\n", azureAccount, permissions, expiry, version)
	return url.Values{
		"sv": {version}, "ss": {"b"}, "srt": {"co"}, "sp": {permissions}, "se": {expiry},
		"sig": {base64.StdEncoding.EncodeToString(mac.Sum(nil))},
	}.Encode()
}

// StartGCS runs fake-gcs-server, which takes any token.
func StartGCS(t testing.TB, folder string) Server {
	t.Helper()
	Isolate(t)
	addr, port := testserver.FreeAddr(t)
	endpoint := "http://" + addr
	post := func(path string, data []byte) error {
		return call(t, http.MethodPost, endpoint+path, data, func(*http.Request) error { return nil })
	}
	start(t, func() bool { return post("/storage/v1/b", fmt.Appendf(nil, `{"name":%q}`, bucket)) == nil }, testlevel.Tool(t, "fake-gcs-server"),
		"-scheme=http", "-host=127.0.0.1", "-port="+port, "-backend=memory", "-external-url="+endpoint, "-log-level=error")
	upload(t, folder, func(name string, data []byte) error {
		return post("/upload/storage/v1/b/"+bucket+"/o?uploadType=media&name="+name, data)
	})
	t.Setenv("GOOGLE_OAUTH_ACCESS_TOKEN", secretKey)
	return Server{Config: storage.Config{GCSEndpoint: endpoint}, Root: "gs://" + bucket}
}

// call makes a request that prepare completes, and fails unless it succeeds.
func call(t testing.TB, method, address string, body []byte, prepare func(*http.Request) error) error {
	request, err := http.NewRequestWithContext(t.Context(), method, address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	if err := prepare(request); err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s %s: %s %s", method, address, response.Status, answer)
	}
	return err
}

// upload passes on each file of a folder with its name escaped for a URL's path.
func upload(t testing.TB, folder string, put func(name string, data []byte) error) {
	t.Helper()
	files := os.DirFS(folder)
	check(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		return put(strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(name)), data)
	}))
}
