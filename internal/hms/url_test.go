package hms

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestParseURL(t *testing.T) {
	for _, test := range []struct{ raw, hosts, user, password string }{
		{raw: "thrift+hms://localhost", hosts: "localhost:9083"},
		{raw: " THRIFT+HMS://A.example:1/\n", hosts: "a.example:1"},
		{raw: "thrift+hms://a, b:09084,a:9083,under_score", hosts: "a:9083 b:9084 under_score:9083"},
		{raw: "thrift+hms://[::1],[FE80::1%25eth0]:7", hosts: "[::1]:9083 [fe80::1%eth0]:7"},
		{raw: "thrift+hms://hive@h", hosts: "h:9083", user: "hive"},
		{raw: "thrift+hms://hive:p@:/#?,%[ x@h", hosts: "h:9083", user: "hive", password: "p@:/#?,%[ x"},
		{raw: "thrift+hms://u:a,thrift://b@h", hosts: "h:9083", user: "u", password: "a,thrift://b"},
		{raw: "thrift+hms://me@corp%3Aa:p%40%2541+@h", hosts: "h:9083", user: "me@corp:a", password: "p@%41+"},
	} {
		got, err := ParseURL(test.raw)
		if err != nil || strings.Join(got.Hosts, " ") != test.hosts || got.user != test.user || got.password != test.password {
			t.Errorf("%q: got %q, %q, %q, %v", test.raw, got.Hosts, got.user, got.password, err)
		}
	}
}

func TestParseURLErrors(t *testing.T) {
	for raw, want := range map[string]string{
		"":                                     "does not start with thrift+hms://",
		"localhost:9083":                       "does not start with thrift+hms://",
		"postgresql://u:SECRET@h/db":           "does not start with thrift+hms://",
		"jdbc:hive2://h/;password=SECRET":      "does not start with thrift+hms://",
		"thrift://a:1, thrift://b":             "write it as thrift+hms://a:1,b:9083",
		"thrift+hms://a,thrift+hms://b":        "write it as thrift+hms://a:9083,b:9083",
		"thrift://u:SECRET@a":                  "write it as thrift+hms://***@a:9083",
		"thrift+hms://":                        "host 1 of the URL is not a host name",
		"thrift+hms://u:SECRET@":               "host 1 of the URL is not a host name",
		"thrift+hms://a,,b":                    "host 2 of the URL is not a host name",
		"thrift+hms://user:SECRET":             "port that is not a number",
		"thrift+hms://h:":                      "port that is not a number",
		"thrift+hms://h:0":                     "port that is not a number",
		"thrift+hms://h:65536":                 "port that is not a number",
		"thrift+hms://::1":                     "put it in brackets",
		"thrift+hms://[abc]":                   "no IP address in its brackets",
		"thrift+hms://h/sales/orders":          "path or query",
		"thrift+hms://u@h?password=SECRET":     "path or query",
		"thrift+hms://h" + numberedHosts(1000): "more than 64 hosts",
	} {
		_, err := ParseURL(raw)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error()+MaskURL(raw), "SECRET") {
			t.Errorf("%.40q: got %v, masked as %q; want %q", raw, err, MaskURL(raw), want)
		}
	}
}

func numberedHosts(count int) string {
	var hosts strings.Builder
	for i := range count {
		fmt.Fprintf(&hosts, ",h%d", i)
	}
	return hosts.String()
}

func FuzzParseURL(f *testing.F) {
	f.Add("thrift+hms://u:", "@", "a,[::1]:1")
	f.Add("thrift://", ",thrift://", "a,thrift://b")
	f.Add("", "://x", "h/path")
	f.Fuzz(func(t *testing.T, before, after, hosts string) {
		const secret = "s3cr3t"
		if strings.Contains(strings.ToLower(hosts), secret) {
			t.Skip("the hosts hold the secret, and hosts are shown")
		}
		raw := before + secret + after + "@" + hosts
		u, err := ParseURL(raw)
		if shown := fmt.Sprintf("%v %+v %#v %v %s", u, &u, Config{URL: u}, err, MaskURL(raw)); strings.Contains(shown, secret) {
			t.Fatalf("%q is shown as %s", raw, shown)
		}
		if err == nil {
			if again, err := ParseURL(u.String()); err != nil || !slices.Equal(again.Hosts, u.Hosts) {
				t.Fatalf("%q prints as %s, which reads as %v, %v", raw, u, again, err)
			}
		}
	})
}
