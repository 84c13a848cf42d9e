// An application module for a help desk. Try it with `npm start -- --app examples/app.ts --model ollama`.
import { tool } from 'ai';
import type { Application, ToolCallContext } from 'dogear/app';
import { z } from 'zod';

const tickets = new Map([[7, { title: 'The winch on berth 3 is stuck', closedBy: undefined as string | undefined }]]);

function ticketNumbered(number: number) {
  const ticket = tickets.get(number);
  if (!ticket) throw new Error(`There is no ticket ${number}.`);
  return ticket;
}

export default {
  system: 'You are the help desk of a harbour. Look a ticket up before you say anything about it.',
  tools: {
    ticket: tool({
      description: 'Looks up a ticket.',
      inputSchema: z.object({ number: z.int() }),
      execute: ({ number }) => ticketNumbered(number),
    }),
    close_ticket: tool({
      description: 'Closes a ticket.',
      inputSchema: z.object({ number: z.int() }),
      needsApproval: true,
      execute({ number }, { experimental_context }) {
        const { user } = experimental_context as ToolCallContext;
        return Object.assign(ticketNumbered(number), { closedBy: user.id });
      },
    }),
  },
} satisfies Application;
