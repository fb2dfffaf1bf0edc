/** The collision lab: two shapes, a ray and a direction, and what the engine says of them. */
import type { Collision, Hit, Vector } from 'scree';
import { GridHelper, type Object3D } from 'three';
import type { Exhibit } from './exhibit.ts';
import { addGizmoMode, addVector } from './fields.ts';
import { Mark } from './marks.ts';
import { SAMPLES } from './shapes.ts';
import { Specimen } from './specimen.ts';

const [COLLIDING, APART, UNKNOWN] = [0x3ddc84, 0xff5c6c, 0x9aa3b2];
const metres = (length: number): string => `${length.toFixed(4)} m`;
const parts = (vector: Vector): string => Array.from(vector, (part) => Number(part.toFixed(3)).toFixed(3)).join(', ');

export class Lab {
  private readonly exhibit: Exhibit;
  private readonly specimens: Specimen[];
  private readonly ends = [new Mark(0x5fd4ff, 0.06), new Mark(0x5fd4ff, 0.06)];
  private readonly marks = {
    normal: new Mark(0xffd166),
    depth: new Mark(0xffffff),
    ray: new Mark(0x5fd4ff),
    rebound: new Mark(0x5fd4ff),
    surface: new Mark(0xc792ea),
  };
  private readonly direction = [-1, -0.4, 0.6];
  private readonly answers = { Verdict: '', Depth: '', Normal: '', 'Ray hit': '', Surface: '' };
  private isStale = true;

  constructor(exhibit: Exhibit) {
    const { panel, root, stage, signal } = (this.exhibit = exhibit);
    const spoil = (): void => void (this.isStale = true);
    const readout = panel.addFolder('Answers');
    for (const name of Object.keys(this.answers))
      readout
        .add(this.answers, name as 'Depth')
        .disable()
        .listen();
    this.specimens = [
      new Specimen(exhibit, 'Shape A', SAMPLES.box, { position: [-0.45, 0, 0], degrees: [0, 25, 10] }, spoil),
      new Specimen(exhibit, 'Shape B', SAMPLES.ellipsoid, { position: [0.55, 0.2, 0], degrees: [0, 0, 20] }, spoil),
    ];
    const probes = panel.addFolder('Surface distance of A, and handles');
    addVector(probes, 'Direction', this.direction, spoil);
    addGizmoMode(probes, stage);
    this.ends[0].place([-1.7, 1.1, 0.3]);
    this.ends[1].place([-1.2, 0.75, 0.2]);
    const grid = new GridHelper(8, 16, 0x7f89a6, 0x565f7a).translateY(-1);
    root.add(grid, ...this.specimens, ...this.ends, ...Object.values(this.marks));

    const moved = (): void => {
      for (const specimen of this.specimens) specimen.showPose();
      spoil();
    };
    stage.gizmo.addEventListener('objectChange', moved);
    exhibit.onEnd(() => {
      stage.gizmo.removeEventListener('objectChange', moved);
      grid.dispose();
    });
    const pick = (event: PointerEvent): void => void exhibit.attempt(() => this.pick(event));
    stage.canvas.addEventListener('pointerdown', pick, { signal });
    exhibit.onFrame(exhibit.oneAtATime(() => this.ask()));
  }

  private async pick(event: PointerEvent): Promise<void> {
    const { world, stage } = this.exhibit;
    if (stage.gizmo.dragging || event.button !== 0) return;
    const caster = stage.rayAt(event);
    const hit = await world.castRay({ origin: caster.ray.origin.toArray(), direction: caster.ray.direction.toArray() });
    // A point is too small to hit, and the ray's ends are not bodies.
    const isNear = ({ position }: Object3D): boolean => caster.ray.distanceToPoint(position) < 0.1;
    const chosen =
      [...this.ends, ...this.specimens].find(isNear) ?? this.specimens.find(({ body }) => body === hit?.body);
    if (chosen) stage.gizmo.attach(chosen);
    else stage.gizmo.detach();
  }

  private async ask(): Promise<void> {
    if (!this.isStale) return;
    this.isStale = false;
    const { world } = this.exhibit;
    const [a, b] = this.specimens.map((specimen) => specimen.settle());
    const [from, to] = this.ends.map(({ position }) => position);
    const ray = { origin: from.toArray(), direction: to.clone().sub(from).toArray() };
    const direction = [...this.direction];
    const { marks } = this;
    await Promise.all([
      this.answer(['Verdict', 'Depth', 'Normal'], [marks.normal, marks.depth], async () =>
        this.showCollision(await world.collide(a, b)),
      ),
      this.answer(['Ray hit'], [marks.ray, marks.rebound], async () => this.showHit(ray, await world.castRay(ray))),
      this.answer(['Surface'], [marks.surface], async () => {
        const distance = await world.surfaceDistance(this.specimens[0].body, direction);
        this.answers.Surface = metres(distance);
        marks.surface.place(a.position!, direction, distance);
      }),
    ]);
  }

  /** A question that is refused, as two meshes are, leaves no old answer on show. */
  private async answer(names: (keyof Lab['answers'])[], marks: Mark[], ask: () => Promise<void>): Promise<void> {
    try {
      await ask();
    } catch (error) {
      for (const name of names) this.answers[name] = '';
      for (const mark of marks) mark.visible = false;
      if (names.includes('Verdict')) for (const specimen of this.specimens) specimen.paint(UNKNOWN);
      throw error;
    }
  }

  private showCollision({ collided, depth, normal, pointA, pointB }: Collision): void {
    for (const specimen of this.specimens) specimen.paint(collided ? COLLIDING : APART);
    Object.assign(this.answers, {
      Verdict: collided ? 'Colliding' : 'Apart',
      Depth: metres(depth),
      Normal: parts(normal),
    });
    this.marks.normal.place(pointA, normal, 0.6);
    this.marks.depth.place(
      pointB,
      Array.from(normal, (part) => part * (Math.sign(depth) || 1)),
      Math.abs(depth),
    );
  }

  private showHit({ origin, direction }: { origin: Vector; direction: Vector }, hit: Hit | null): void {
    this.answers['Ray hit'] = hit
      ? `${hit.body === this.specimens[0].body ? 'A' : 'B'} at ${metres(hit.distance)}`
      : 'None';
    this.marks.ray.place(origin, direction, hit?.distance ?? 8);
    if (hit) this.marks.rebound.place(hit.point, hit.normal, 0.35);
    else this.marks.rebound.visible = false;
  }
}
