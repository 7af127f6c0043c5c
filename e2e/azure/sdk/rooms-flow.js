// All that the Rooms SDK can do.
import assert from "node:assert/strict";
import { RoomsClient } from "@azure/communication-rooms";
import { connectionString, options, wrongSecret } from "./connect.js";

const client = new RoomsClient(connectionString, options);
const user = (name) => ({ communicationUserId: `8:acs:${name}` });

async function all(items) {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
}
const roles = async (id) => (await all(client.listParticipants(id))).map((p) => `${p.id.communicationUserId} ${p.role}`);

const room = await client.createRoom({ participants: [{ id: user("a"), role: "Presenter" }, { id: user("b") }] });
assert.equal(room.validUntil - room.validFrom, 180 * 24 * 3600 * 1000);
assert.equal(room.pstnDialOutEnabled, false);
assert.deepEqual(await client.getRoom(room.id), room);
assert.deepEqual(await roles(room.id), ["8:acs:a Presenter", "8:acs:b Attendee"]);

const validUntil = new Date(room.validFrom.getTime() + 3600 * 1000);
assert.deepEqual(await client.updateRoom(room.id, { validUntil, pstnDialOutEnabled: true }), { ...room, validUntil, pstnDialOutEnabled: true });

await client.addOrUpdateParticipants(room.id, [{ id: user("b"), role: "Consumer" }, { id: user("c"), role: "Collaborator" }]);
await client.removeParticipants(room.id, [user("a")]);
assert.deepEqual(await roles(room.id), ["8:acs:b Consumer", "8:acs:c Collaborator"]);

const ids = [room.id];
while (ids.length < 55) ids.push((await client.createRoom()).id);
assert.deepEqual((await all(client.listRooms().byPage())).map((page) => page.length), [50, 5]);
assert.deepEqual((await all(client.listRooms())).map((r) => r.id), ids);

await client.deleteRoom(room.id);
await assert.rejects(client.getRoom(room.id), { statusCode: 404, code: "NotFound" });
await assert.rejects(new RoomsClient(wrongSecret, options).createRoom(), { statusCode: 401, code: "Denied" });
