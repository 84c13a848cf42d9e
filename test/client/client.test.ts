import { BedrockRuntimeClient, ConverseCommand } from '@aws-sdk/client-bedrock-runtime';
import { NodeHttpHandler } from '@smithy/node-http-handler';
import { describe, expect, it } from 'vitest';
import { createClient } from '../../client/index.ts';
import type { Reply } from '../../local/bedrock/reply.ts';
import { documentReadTool } from '../../shared/reading/tool-spec.ts';
import { localStacks, replyOf } from '../local/stacks.ts';
import { makePdf } from '../support/pdf.ts';

let reply: Reply = { text: 'Noted.' };
const { client, clients } = await localStacks()({ model: () => reply });

describe('the client', () => {
  it('uploads, lists and deletes files and conversations', async () => {
    const conversation = client.conversation();
    const { uploadId } = await conversation.upload('note.txt', new Blob(['The rent is due in May.']));
    expect(await conversation.getUpload(uploadId)).toMatchObject({ filename: 'note.txt', status: 'ready', pages: 1 });
    expect((await client.listConversations()).conversations).toMatchObject([{ id: conversation.id }]);
    await conversation.deleteUpload(uploadId);
    expect(await conversation.listUploads()).toEqual([]);
    await conversation.delete();
    await expect(conversation.messages()).rejects.toMatchObject({ name: 'ApiError', code: 'not_found', status: 404 });
  });

  it("throws a failed file's cause", async () => {
    const upload = client.conversation().upload('bad.pdf', Buffer.from('%PDF-1.7 and no more'));
    await expect(upload).rejects.toMatchObject({ code: 'broken_file' });
  });

  it('gives reads that Converse takes as they are, pictures and errors too', async () => {
    const conversation = client.conversation();
    await conversation.upload('lease.pdf', makePdf(['The rent is due in May.']));
    const inputs = [{ page_range: { start: 1 }, as: 'image' }, { page_range: 'soon' }];
    const results = await Promise.all(inputs.map((input) => conversation.read(input)));
    expect(results.map(({ status }) => status)).toEqual(['success', 'error']);
    expect(results[0]!.content.find(({ image }) => image)!.image!.source!.bytes).toBeInstanceOf(Uint8Array);

    const messages: any = [
      { role: 'user', content: [{ text: 'Look.' }] },
      {
        role: 'assistant',
        content: inputs.map((input, at) => ({ toolUse: { toolUseId: `t${at}`, name: 'r', input } })),
      },
      { role: 'user', content: results.map((result, at) => ({ toolResult: { toolUseId: `t${at}`, ...result } })) },
    ];
    const bedrock = new BedrockRuntimeClient({ ...clients.bedrock, requestHandler: new NodeHttpHandler() });
    const request = { modelId: 'claude-sonnet-4-6', messages, toolConfig: { tools: [documentReadTool] } };
    expect((await bedrock.send(new ConverseCommand(request))).stopReason).toBe('end_turn');
  });

  it('streams a turn, and throws where the model broke off', async () => {
    const conversation = client.conversation();
    reply = { text: 'Blåbær 😀 and more.', deltaLength: 1 };
    expect((await replyOf(conversation.ask('Hello'))).text).toBe('Blåbær 😀 and more.');
    reply = { text: 'Half', cut: true };
    await expect(replyOf(conversation.ask('Again'))).rejects.toMatchObject({ code: 'model_failed' });
    expect((await conversation.ledger()).turns).toMatchObject([{ status: 'complete' }, { status: 'failed' }]);
  });

  it("takes neither a dropped connection nor a gateway's page for an answer", async () => {
    const answering = (response: Response) =>
      createClient({ baseUrl: '', token: '', fetch: async () => response }).conversation();
    const dropped = answering(new Response('data: {"type":"start"}\n\n')).ask('Hello');
    await expect(replyOf(dropped)).rejects.toThrow('ended before the reply did');
    const gateway = answering(new Response('<h1>Bad gateway</h1>', { status: 502 })).ledger();
    await expect(gateway).rejects.toMatchObject({ status: 502, message: 'The server answered 502.' });
  });
});
