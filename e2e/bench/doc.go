// Command bench measures Onceplane beside Prism, WireMock, a bare proxy and its own release, all on loopback,
// and prints ratios from that one run. Run it from the repository's root. docs/figures.md has its results.
//
// # Method
//
//   - Each server has its logging off, and 16 clients on kept-alive connections. An unexpected status ends the run.
//   - Onceplane runs as it ships, built with cgo. It authenticates, validates and journals each request. On a file it
//     syncs each commit.
//   - Prism and WireMock store nothing, and send fixed responses. WireMock's request journal is off. Prism is fastest
//     on a small spec, so for keyed creates it gets a spec with that one operation.
//   - A rate is the median of five windows of 2 seconds, taken from each server in turn. WireMock is first loaded for
//     40 seconds, and Prism for 20.
//   - A keyed create makes a volume under a new idempotency key. Its operation ends a second later, and the rate
//     includes that work. All clients use one sandbox.
//   - A GET and a replay pick at random among 10,000 volumes.
//   - A whole test case is 27 requests in a sandbox of its own. It makes the sandbox, and creates three volumes. It
//     polls, lists, reads, updates, replays and deletes each. Then it deletes the sandbox. The rate counts requests.
//   - Both proxies stand in front of a server that does no work. Each client creates something and then reads it. This
//     is the proxy of serve. That of check is slower, since it opens a connection for each request.
//   - Start is the time from launching the process to the response to a first create.
//   - Memory is the resident set, two seconds later. About 12 MB of it is the process's own. The rest is pages of the
//     executable, which servers on one machine share.
//
// # Parts outside the default run
//
// These need neither Node nor Java. busy, memory, growth and heavy need Linux.
//
//   - plan: whole checks of a client that sends 20 or 200 keyed creates through the proxy, and of e2e/provisioner,
//     which has 20 writes on the emulator.
//   - tofu: a whole check of OpenTofu, which makes a VPC, a subnet, a gateway, a route table and a security group on
//     moto.
//   - scale, scale-file: creates, replays and lists with 200,000 and 1,000,000 stored keys, against 10,000.
//   - busy: how long other clients wait while one sandbox does heavy work. It needs PostgreSQL's programs.
//   - memory: the most memory that the server takes when readers stall, and when stacks outgrow --max-memory.
//   - growth: the CPU time for ten times as many subnets, rules, tags, members or resources of a stack.
//   - heavy: the CPU time and the peak memory of the heaviest loads, each also at a tenth of its size. The server has a
//     cap of 1 GiB, and must still answer. A client of the list asks for one page, which is refused, and then for the
//     largest pages that fit.
//
// # Where the time goes
//
// No one function is slow. In whole test cases, net/http, the kernel and Go's scheduler take about 40%, and
// transactions about 30%, much of it for JSON. On a file, SQLite's one writer spends half of its time on the writes, and
// 40% on commits and checkpoints. About 12 writes share each fsync. In the proxy, net/http and the kernel take most.
package main
