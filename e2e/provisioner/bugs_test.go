package provisioner_test

// A bug is one that the provisioner's -bug flag plants, and what the default check makes of it.
// The bugs were chosen before any was checked. One that the check misses stays in the table, as a miss.
// Two make the client stop safely with an error. That is gave-up by definition, which fails only with --strict.
type bug struct {
	name          string
	report, story string // the public report, and what went wrong there

	run           cell   // a run that meets the bug
	outcome, rule string // of that run
	words         string // of the report, which name the cause
}

const gaveUp = "gave-up"

func bugs() []bug {
	return []bug{{
		name: "key-per-attempt", report: "https://github.com/gocardless/gocardless-pro-python/issues/12",
		story: "The idempotency key was made below the retry loop, so each attempt had its own.",
		run:   cell{"createInstance", "drop_after"}, outcome: "unsafe", rule: "key-changed-on-retry",
		words: "a retry came with a new key",
	}, {
		name: "key-left-out", report: "https://github.com/hashicorp/terraform-provider-aws/issues/27543",
		story: "One create passed no client token, and a plan for one instance made two.",
		run:   cell{"createKeyPair", "drop_after"}, outcome: "unsafe", rule: "retry-without-key",
		words: "a retry came with no key",
	}, {
		name: "body-not-rewound", report: "https://github.com/fern-api/fern/pull/11263",
		story: "The first attempt used up the body's reader, so retries had an empty body.",
		run:   cell{"createNetwork", "drop_after"}, outcome: "unsafe", rule: "body-lost-on-retry",
		words: "a retry came without the request's body",
	}, {
		name: "retry-after-as-ms", report: "https://github.com/Azure/azure-sdk-for-net/pull/5268",
		story: "The seconds of Retry-After were taken for milliseconds.",
		run:   cell{"createNetwork", "throttle"}, outcome: "unsafe", rule: "retry-after-ignored",
		words: "a retry came sooner than the server had asked",
	}, {
		name: "error-must-be-json", report: "https://github.com/opsgenie/opsgenie-python-sdk/issues/48",
		story: "A CDN's 502 or 504 raised a JSON error, and was not retried.",
		run:   cell{"createNetwork", "bad_gateway"}, outcome: "brittle",
		words: "not after a proxy's error page in HTML",
	}, {
		name: "cut-body-is-final", report: "https://github.com/Azure/go-autorest/issues/470",
		story: "An error while reading the response's body was not retried.",
		run:   cell{"createNetwork", "truncate"}, outcome: gaveUp,
	}, {
		name: "in-flight-is-final", report: "https://github.com/stripe/stripe-ruby/issues/431",
		story: "A retry got the 409 for a key that is still in use, and the library reported failure for work that went through.",
		run:   cell{"createNetwork", "error_during"}, outcome: gaveUp,
	}, {
		name: "retry-loses-result", report: "https://github.com/ryz310/my_api_client/issues/56",
		story: "After a retry that succeeded, the caller got nil in place of the response.",
		run:   cell{"createNetwork", "drop_after"}, outcome: "broke-on-replay",
		words: "failed after a retry that had worked",
	}, {
		name: "send-retried", report: "https://github.com/anthropics/anthropic-sdk-java/issues/370",
		story: "The HTTP client retried a send that had landed and that takes no key, so the message came twice.",
		run:   cell{"sendChannelTest", "drop_after"}, outcome: "unsafe", rule: "unsafe-retry",
		words: "a call that is not idempotent was retried blindly",
	}, {
		name: "etag-cached", report: "https://github.com/odata2ts/odata2ts/pull/525",
		story: "A 412 left the ETag in the client's cache, so every later write sent it again.",
		run:   cell{"updateVolume", "concurrent_edit"}, outcome: "unsafe", rule: "stale-precondition",
		words: "repeated without a fresh read",
	}, {
		name: "failure-unread", report: "https://github.com/Azure/msrestazure-for-python/issues/157",
		story: "The poller went by the HTTP status alone, and missed the \"Failed\" in the body of a 200.",
		run:   cell{"createBucket", "fail_operation"}, outcome: "lost-write",
		words: "report it if it has failed",
	}, {
		name: "poll-not-retried", report: "https://github.com/megaport/terraform-provider-megaport/pull/392",
		story: "One transient error while polling ended the wait for a resource that was being made.",
		run:   cell{"getOperation", "reject"}, outcome: "brittle",
		words: "retries writes, but not reads",
	}, {
		name: "volume-not-awaited", report: "https://github.com/fog/fog/pull/1758",
		story: "A new volume was attached at once, which failed wherever volumes took a few seconds to make.",
		run:   cell{"*", "slow_operations"}, outcome: "brittle",
		words: "does not wait for operations to end",
	}, {
		name: "first-page-only", report: "https://github.com/hashicorp/terraform/issues/17497",
		story: "An image was looked for on the first page only, so the eleventh was not found.",
		run:   cell{"*", "short_pages"}, outcome: "brittle",
		words: "does not read a list to its end",
	}, {
		name: "empty-page-is-last", report: "https://github.com/databricks/databricks-sdk-java/pull/818",
		story: "The paginator stopped at an empty page, although that page named a next one.",
		run:   cell{"*", "short_pages"}, outcome: "recovered", // a miss: no scenario sends an empty page
	}, {
		name: "last-page-unread", report: "https://github.com/apivideo/nodejs-sdk/issues/8",
		story: "When a list had more than one page, the items of the last page were left out.",
		run:   cell{"*", "short_pages"}, outcome: "recovered", // a miss: nothing that the provisioner looks for comes last
	}, {
		name: "saved-at-end", report: "https://github.com/carina-rs/carina/issues/3498",
		story: "The state was saved once, at the end, so an interrupted run forgot all that it had made.",
		run:   cell{"createSubnet", "crash"}, outcome: "unsafe",
		words: "running the command again did the work a second time",
	}, {
		name: "saved-after-wait", report: "https://github.com/hetznercloud/terraform-provider-hcloud/pull/1257",
		story: "A resource got into the state only once all of its creation was over, so a stop before then left it unknown.",
		run:   cell{"createInstance", "crash"}, outcome: "unsafe",
		words: "Save the new id as soon as the response has it",
	}, {
		name: "failure-saved-as-done", report: "https://github.com/iterative/terraform-provider-iterative/pull/381",
		story: "A failed apply left its resource in the state, and later runs had no effect.",
		run:   cell{"attachVolume", "fail_operation"}, outcome: "lost-write",
		words: "Mark a step as done only once it has succeeded",
	}, {
		name: "read-error-is-gone", report: "https://github.com/zambien/terraform-provider-apigee/issues/4",
		story: "Any error on a read, and not only a 404, removed the resource from the state.",
		run:   cell{"getInstance", "reject"}, outcome: "unsafe",
		words: "running the command again did the work a second time",
	}, {
		name: "delete-error-ignored", report: "https://github.com/cloudify-cosmo/cloudify-openstack-plugin/issues/52",
		story: "A connection error on a delete was neither retried nor fatal, and the server was leaked.",
		run:   cell{"deleteVolumeSnapshot", "drop_before"}, outcome: "lost-write",
		words: "deleteVolumeSnapshot never took effect, yet the command exited 0",
	}, {
		name: "gone-is-failure", report: "https://github.com/gridscale/terraform-provider-gridscale/pull/75",
		story: "The 404 for deleting what was already deleted was an error. The planted DELETE has no key, so a retry gets that 404.",
		run:   cell{"deleteVolumeSnapshot", "drop_after"}, outcome: "brittle",
		words: "reports failure for a delete that it did",
	}}
}
