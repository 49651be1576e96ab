// What the tasks take from npm. Each function installs its packages once, and returns their folder.
import { cachedPackage } from "../../scripts/cached-package.ts";

const cached = (specs: string) => () => cachedPackage(...(specs.split(/\s+/) as [string, ...string[]]));

export const PACKAGES = {
  qs: cached(`qs@6.14.0 tape@5.9.0 es-value-fixtures@1.7.1 for-each@0.3.5 has-bigints@1.1.0 has-override-mistake@1.0.1
    has-property-descriptors@1.0.2 has-proto@1.2.0 has-symbols@1.1.0 iconv-lite@0.5.2 mock-property@1.1.0
    object-inspect@1.13.4 safer-buffer@2.1.2`),
  react: cached(`vite@8.4.6 vitest@5.1.2 react@19.3.1 react-dom@19.3.1 jsdom@31.3.0 typescript@7.1.2 @types/react@19.3.4
    @types/react-dom@19.3.0 @testing-library/react@16.3.3 @testing-library/dom@10.4.2
    @testing-library/user-event@14.6.15`),
  servers: cached(`@playwright/mcp@0.0.88 @modelcontextprotocol/server-github@2025.4.8
    @modelcontextprotocol/server-memory@2026.8.31 @notionhq/notion-mcp-server@2.5.2`),
};
