import type { GUI } from 'lil-gui';
import type { PlacedShape, Shape } from 'scree';
import { geometryOf, outlineOf } from 'scree/three';
import { DoubleSide, Group, LineBasicMaterial, LineSegments, Mesh, MeshStandardMaterial } from 'three';
import type { Exhibit } from './exhibit.ts';
import { addShape, addVector, degreesOf, eulerOf } from './fields.ts';

/** One of the lab's shapes: a static body, its picture and its part of the panel. */
export class Specimen extends Group {
  readonly body: number;
  private readonly exhibit: Exhibit;
  private readonly folder: GUI;
  private readonly fill = new Mesh(
    undefined,
    new MeshStandardMaterial({ transparent: true, opacity: 0.2, depthWrite: false, side: DoubleSide }),
  );
  private readonly outline = new LineSegments(undefined, new LineBasicMaterial({ toneMapped: false }));
  private readonly typed: { position: number[]; degrees: number[] };

  constructor(exhibit: Exhibit, title: string, shape: Shape, typed: Specimen['typed'], onChange: () => void) {
    super();
    this.exhibit = exhibit;
    this.typed = typed;
    this.body = exhibit.world.addBody({ type: 'static', shape });
    this.add(this.fill, this.outline);
    this.folder = exhibit.panel.addFolder(title);
    const move = (): void => {
      this.position.fromArray(typed.position);
      this.rotation.copy(eulerOf(typed.degrees));
      onChange();
    };
    addShape(this.folder, shape, (next) => {
      void exhibit.attempt(() => this.reshape(next));
      onChange();
      return true;
    });
    addVector(this.folder, 'Position', typed.position, move);
    addVector(this.folder, 'Rotation', typed.degrees, move);
    this.reshape(shape);
    move();
    exhibit.onEnd(() => this.freeGeometry());
  }

  /** Brings the body to where the picture is, and describes it. */
  settle(): PlacedShape {
    const pose = { position: this.position.toArray(), rotation: this.quaternion.toArray() };
    this.exhibit.world.setBody(this.body, pose);
    return { shape: this.exhibit.world.getBody(this.body).shape, ...pose };
  }

  /** After the gizmo has moved it. */
  showPose(): void {
    Object.assign(this.typed.position, this.position.toArray());
    Object.assign(this.typed.degrees, degreesOf(this.quaternion));
    for (const field of this.folder.controllers) field.updateDisplay();
  }

  paint(color: number): void {
    for (const { material } of [this.fill, this.outline]) material.color.set(color);
  }

  private reshape(shape: Shape): void {
    this.exhibit.world.setBody(this.body, { shape });
    this.freeGeometry();
    this.fill.geometry = geometryOf(shape, 48);
    this.outline.geometry = outlineOf(shape);
  }

  private freeGeometry(): void {
    for (const { geometry } of [this.fill, this.outline]) geometry.dispose();
  }
}
