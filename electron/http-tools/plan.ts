import { isProposalTool } from '../../shared/receipts.ts';
import type { LaunchPlan } from '../launch/plan.ts';
import type { HttpTool } from '../profiles/http-tool-tables.ts';
import type { Profile } from '../profiles/profile-file.ts';
import { OFFER_VARIABLE, type ToolOffer } from './protocol.ts';

const OFFER_FILE = 'pier-tools.json';

export interface HttpToolsPlan {
  tools: HttpTool[];
  receiptTools: string[];
}

function snippetOf({ snippet, description }: HttpTool): string {
  return snippet?.replace(/\s+/g, ' ') || description.replace(/\n.*/s, '');
}

export function declaredToolNames(profile: Profile): string[] {
  return Object.keys(profile.http_tools);
}

/** pi learns what the tools are, and nothing of their URLs or headers. */
export function withHttpTools(plan: LaunchPlan, profile: Profile): LaunchPlan {
  const tools = Object.values(profile.http_tools);
  // Proposing does nothing, so only applying gives a receipt.
  const receiptTools = profile.receipt_tools.filter((name) => !(isProposalTool(name) && profile.http_tools[name]));
  if (tools.length + receiptTools.length === 0) return plan;
  const offer: ToolOffer = {
    tools: tools.map((tool) => ({
      name: tool.name,
      label: tool.name,
      description: tool.description,
      promptSnippet: snippetOf(tool),
      parameters: { properties: {}, ...JSON.parse(tool.parameters) }, // Some providers require the field.
    })),
    receiptTools,
    isGuarded: profile.guard !== undefined,
  };
  return {
    ...plan,
    // Not joined, since a host's path has slashes even where Pier runs on Windows.
    env: { ...plan.env, [OFFER_VARIABLE]: `${plan.agentDir}/${OFFER_FILE}` },
    files: { ...plan.files, [OFFER_FILE]: JSON.stringify(offer, null, 2) },
    httpTools: { tools, receiptTools },
  };
}
