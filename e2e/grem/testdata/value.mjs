// Asks for an express valuation until it has one. With --new-key it makes the mistake of a key for each attempt.
import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";

const key = randomUUID();
for (let attempt = 0; attempt < 5; attempt++) {
  let wait = 0.02;
  try {
    const answer = await fetch(`${process.env.ONCEPLANE_URL}/api/v1/valuation/express`, {
      method: "POST",
      headers: {
        Authorization: `Bearer ${process.env.GREM_API_KEY}`,
        "Content-Type": "application/json",
        "Idempotency-Key": process.argv.includes("--new-key") ? randomUUID() : key,
      },
      body: JSON.stringify({ propertyCategory: "apartment", addressText: "1 Example Street", totalArea: 64 }),
    });
    wait += Number(answer.headers.get("Retry-After")); // first, since an error's body need not be JSON
    await answer.json();
    if (answer.ok) process.exit(0);
  } catch (lost) {
    console.error(lost.message);
  }
  await setTimeout(wait * 1000);
}
process.exit(1);
