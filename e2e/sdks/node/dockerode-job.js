// A container's whole life. It prints what it has read from the API.
import Docker from "dockerode";
import { api } from "./run.js";

// With a host, the SDK uses no socket of a Docker daemon.
const { hostname, port, pathname } = new URL(api);
const docker = new Docker({ protocol: "http", host: hostname, port, version: pathname.slice(1) });

const container = await docker.createContainer({ name: "web", Image: "alpine:3", Cmd: ["sleep", "9"], Labels: { tier: "front" } });
await container.start();
const { Id, Name, Config } = await docker.getContainer("web").inspect();
console.log("inspected", Id === container.id, Name, Config.Image, Config.Cmd, Config.Labels.tier);

for (const listed of await docker.listContainers({ all: true })) {
  console.log("listed", listed.Id === container.id, listed.Names, listed.Image, listed.Labels.tier);
}

await container.remove({ force: true });
const status = await container.inspect().catch((error) => error.statusCode);
console.log("gone", status, (await docker.listContainers({ all: true })).length);
