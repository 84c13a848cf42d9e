import semver from 'semver';
import manifest from '../../package.json' with { type: 'json' };

const OLDEST_NODE = semver.minVersion(manifest.engines.node);

/** Among a lock file's packages, those that a user gets and that refuse the oldest Node that Dogear declares. */
export const needingNewerNode = (packages: Record<string, any>): string[] =>
  Object.entries(packages)
    .filter(([, { dev, engines }]) => !dev && !semver.satisfies(OLDEST_NODE, engines?.node ?? '*'))
    .map(([path, { version, engines }]) => `${path} ${version} needs Node ${engines.node}`);
