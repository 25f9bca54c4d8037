#include "server/rpc/job_service.h"

#include "server/answers/failure.h"
#include "zermelo/v1/job.grpc.pb.h"

namespace zermelo::server {
namespace {

// Its calls wait for the disk, so each has a thread of its own, and none holds up a question.
class JobService final : public v1::JobService::Service {
 public:
  JobService(const Authenticator& authenticator, JobManager* manager)
      : authenticator_(authenticator), manager_(manager) {}

  grpc::Status SubmitJob(grpc::ServerContext* context, const v1::SubmitJobRequest* request,
                         v1::SubmitJobResponse* response) override {
    return Serve(*context, [&] { *response = manager_->Submit(*request); });
  }

  grpc::Status GetJob(grpc::ServerContext* context, const v1::GetJobRequest* request,
                      v1::GetJobResponse* response) override {
    return Serve(*context, [&] { *response->mutable_job() = manager_->Get(request->id()); });
  }

  grpc::Status ListJobs(grpc::ServerContext* context, const v1::ListJobsRequest* request,
                        v1::ListJobsResponse* response) override {
    return Serve(*context, [&] { *response = manager_->List(*request); });
  }

  grpc::Status WatchJob(grpc::ServerContext* context, const v1::WatchJobRequest* request,
                        grpc::ServerWriter<v1::WatchJobResponse>* writer) override {
    return Serve(*context, [&] {
      manager_->Watch(*request, [&](const v1::WatchJobResponse& response) {
        if (!writer->Write(response)) throw Refusal(v1::ERROR_REASON_CANCELLED, "cancelled");
      });
    });
  }

  grpc::Status CancelJob(grpc::ServerContext* context, const v1::CancelJobRequest* request,
                         v1::CancelJobResponse* response) override {
    return Serve(*context, [&] { *response->mutable_job() = manager_->Cancel(request->id()); });
  }

  grpc::Status DeleteJob(grpc::ServerContext* context, const v1::DeleteJobRequest* request,
                         v1::DeleteJobResponse* /*response*/) override {
    return Serve(*context, [&] { manager_->Delete(request->id()); });
  }

 private:
  grpc::Status Serve(const grpc::ServerContext& context, absl::FunctionRef<void()> call) const {
    if (grpc::Status status = authenticator_.Check(context); !status.ok()) return status;
    if (manager_ == nullptr) {
      return wire::ToStatus({v1::ERROR_REASON_NO_JOB_STORE,
                             "this server keeps no jobs: start it with --data-dir DIR"});
    }
    try {
      call();
      return grpc::Status::OK;
    } catch (...) {
      return wire::ToStatus(FailureOfCurrentException());
    }
  }

  const Authenticator& authenticator_;
  JobManager* manager_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewJobService(const Authenticator& authenticator,
                                             JobManager* manager) {
  return std::make_unique<JobService>(authenticator, manager);
}

}  // namespace zermelo::server
