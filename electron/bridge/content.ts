import type { ImageContent, TextContent } from '@earendil-works/pi-ai';
import type { CallToolResult, ContentBlock, ReadResourceResult } from '@modelcontextprotocol/client';
import { IMAGE_TYPES } from '../../shared/image-types.ts';
import type { ServedResult } from '../companion/protocol.ts';

type Block = TextContent | ImageContent;

const READABLE = /^text\/|[/+](json|xml|yaml)$/;

const textBlock = (text: string): Block => ({ type: 'text', text });

function binaryBlock(data: string, mimeType = 'application/octet-stream'): Block {
  // Providers refuse a whole request that holds any other kind of image.
  if (IMAGE_TYPES.includes(mimeType)) return { type: 'image', data, mimeType };
  if (READABLE.test(mimeType)) return textBlock(Buffer.from(data, 'base64').toString());
  return textBlock(`[${Buffer.byteLength(data, 'base64')} bytes of ${mimeType}, which cannot be shown]`);
}

export function resourceBlock(resource: ReadResourceResult['contents'][number]): Block {
  return 'text' in resource ? textBlock(resource.text) : binaryBlock(resource.blob, resource.mimeType);
}

/** pi's messages hold only text and images. */
export function blockOf(content: ContentBlock): Block {
  if (content.type === 'text') return textBlock(content.text);
  if (content.type === 'resource') return resourceBlock(content.resource);
  if (content.type === 'resource_link') return textBlock(`Resource ${content.name}: ${content.uri}`);
  return binaryBlock(content.data, content.mimeType);
}

export function resultOf({ content, structuredContent, isError }: CallToolResult): ServedResult {
  const blocks = content.map(blockOf);
  const isOnlyStructured = structuredContent !== undefined && !content.some(({ type }) => type === 'text');
  return { content: isOnlyStructured ? [textBlock(JSON.stringify(structuredContent)), ...blocks] : blocks, isError };
}
