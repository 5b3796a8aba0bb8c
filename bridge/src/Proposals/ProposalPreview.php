<?php
declare( strict_types=1 );

namespace RespiraTui\Proposals;

use RespiraTui\Runs\Job;
use RespiraTui\Runs\PlannedWrites;
use RespiraTui\Runs\Preview;
use RespiraTui\Runs\StepOutcome;
use RespiraTui\Support\Limits;
use stdClass;

/** A job's preview, in the forms in which a proposal stores and compares it. */
final class ProposalPreview {
	public Job $job;
	/** As a preview's route answers. */
	public array $outcome;

	/** @param int $now What `{{now}}` is, here and in the run, so that a date stays as it was shown. */
	public function __construct( Job $job, int $now ) {
		$job->now      = $now;
		$job->planned  = new PlannedWrites();
		$this->job     = $job;
		$this->outcome = Preview::of( $job );
	}

	public function has_same_playbooks( Proposal $proposal ): bool {
		return (array) $proposal->facts->versions == $this->job->planned->versions;
	}

	public function is_as_shown_in( Proposal $proposal ): bool {
		return ! $this->outcome['error'] && $this->has_same_playbooks( $proposal ) && $this->job->planned->digest() === $proposal->facts->digest;
	}

	public function facts(): array {
		$planned = $this->job->planned;
		$first   = $this->outcome['changes'][0] ?? null;
		return $this->job->subject() + array(
			'label'        => $this->job->label(),
			'change_count' => count( $this->outcome['changes'] ),
			'first_change' => mb_substr( $first['label'] ?? '', 0, 200 ),
			'first_object' => $first['object'] ?? null,
			'digest'       => $planned->digest(),
			'versions'     => (object) $planned->versions,
			'needs'        => array_keys( $planned->capabilities ),
		);
	}

	/** What a reviewer reads. It holds no secret. */
	public function shown(): stdClass {
		$shown = (object) array(
			'inputs'  => StepOutcome::abridge( $this->job->planned->secrets->scrub( $this->job->input ) ),
			'changes' => $this->outcome['changes'],
			'notes'   => $this->outcome['notes'],
			'objects' => $this->job->planned->objects(),
		);
		Limits::enforce_on( 'result_bytes', $shown, 'The proposal\'s diff' );
		return $shown;
	}
}
