import { defineStage } from '../../core/stage.ts';
import { Block, Member, Vertex } from './schemas.ts';

export const Clusters = defineStage({
  buffers: {
    vertices: { element: Vertex, pool: 'bodies' },
    members: { element: Member, pool: 'clusterBlocks' },
    clusterBlocks: { element: Block },
  },
  counters: {
    clusterLanes: { reset: 0 },
    clusters: { reset: 0, contended: true },
    clusterBlocks: { reset: 0, contended: true },
  },
});
